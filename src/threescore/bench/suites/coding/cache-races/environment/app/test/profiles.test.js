import assert from "node:assert/strict";
import test from "node:test";
import { Profiles } from "../src/profiles.js";

test("reads a profile once", async () => {
  let reads = 0;
  const profiles = new Profiles({ read: async () => ({ visit: (reads += 1) }) });
  await profiles.find(1);
  assert.deepEqual(await profiles.find(1), { visit: 1 });
});
