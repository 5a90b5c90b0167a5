const { Client } = await load("src/client.js");
const { salesReport } = await load("src/report.js");
const clients = {};

export function report(baseUrl) {
  return salesReport((clients[baseUrl] ??= new Client(baseUrl)), "2025-03");
}
