/** Sales by region at today's prices, with regions in order of their first sale. */
export async function salesReport(client, month) {
  const regions = new Map();
  const unpriced = [];
  for (const order of await client.orders(month)) {
    const customer = order.customerId === null ? null : await client.customer(order.customerId);
    const region = customer?.region ?? "unknown";
    for (const line of order.lines) {
      const product = await currentProduct(client, line.sku);
      if (order.status === "cancelled") continue;
      if (product) regions.set(region, (regions.get(region) ?? 0) + product.cents * line.quantity);
      else unpriced.push({ order: order.id, sku: line.sku });
    }
  }
  return { regions: [...regions].map(([region, cents]) => ({ region, cents })), unpriced };
}

async function currentProduct(client, sku) {
  const product = await client.product(sku);
  return product?.replacedBy ? currentProduct(client, product.replacedBy) : product;
}
