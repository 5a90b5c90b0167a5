import assert from "node:assert/strict";
import test from "node:test";
import { readJob } from "../src/jobs.js";

test("reads a job", () => {
  const job = readJob({ name: "report", timeout: "2h", retries: 1 });
  assert.deepEqual(job, { name: "report", timeoutMs: 7_200_000, retries: 1, enabled: true });
});
