import { get } from "node:http";
import { json } from "node:stream/consumers";

export class Client {
  constructor(baseUrl) {
    this.baseUrl = baseUrl;
  }

  /** The answer, or null for a 404. */
  async get(path) {
    const response = await new Promise((resolve, reject) => get(this.baseUrl + path, resolve).on("error", reject));
    const body = await json(response);
    if (response.statusCode === 404) return null;
    if (response.statusCode !== 200) throw new Error(`${path}: status ${response.statusCode}`);
    return body;
  }

  async orders(month) {
    const all = [];
    for (let page = 1, pages = 1; page <= pages; page += 1) {
      const answer = await this.get(`/orders?month=${month}&page=${page}`);
      all.push(...answer.orders);
      pages = answer.pages;
    }
    return all;
  }

  customer(id) {
    return this.get(`/customers/${id}`);
  }

  product(sku) {
    return this.get(`/products/${encodeURIComponent(sku)}`);
  }
}
