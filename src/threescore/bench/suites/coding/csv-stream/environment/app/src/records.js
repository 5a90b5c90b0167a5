import { readRows } from "./rows.js";

export async function* readRecords(chunks) {
  let header;
  for await (const { fields } of readRows(chunks)) {
    if (header) yield Object.fromEntries(header.map((name, at) => [name, fields[at]]));
    else header = fields;
  }
}
