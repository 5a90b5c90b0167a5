import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import test from "node:test";
import { Client } from "../src/client.js";
import { salesReport } from "../src/report.js";

const order = { id: 1, customerId: 7, status: "paid", lines: [{ sku: "A", quantity: 2 }] };
const records = { customers: { id: 7, region: "north" }, products: { sku: "A", cents: 150, replacedBy: null } };

test("adds up a month", async (t) => {
  const shop = createServer((request, response) => {
    const [, kind, key] = request.url.split("?")[0].split("/");
    const body = kind === "orders" ? { orders: [order], pages: 1 } : key ? records[kind] : [records[kind]];
    response.setHeader("Connection", "close").end(JSON.stringify(body));
  });
  await once(shop.listen(0, "127.0.0.1"), "listening");
  t.after(() => shop.close());
  const report = await salesReport(new Client(`http://127.0.0.1:${shop.address().port}`), "2025-03");
  assert.deepEqual(report, { regions: [{ region: "north", cents: 300 }], unpriced: [] });
});
