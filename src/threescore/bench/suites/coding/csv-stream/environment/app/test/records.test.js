import assert from "node:assert/strict";
import test from "node:test";
import { readRecords } from "../src/records.js";

test("reads records", async () => {
  const records = [];
  for await (const record of readRecords([Buffer.from('item,count\n"nut",3\n')])) records.push(record);
  assert.deepEqual(records, [{ item: "nut", count: "3" }]);
});
