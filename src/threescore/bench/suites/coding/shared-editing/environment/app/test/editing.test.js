import assert from "node:assert/strict";
import test from "node:test";
import { Client } from "../src/client.js";
import { Server } from "../src/server.js";

test("an edit reaches the other client", () => {
  const outbox = [];
  const server = new Server("abcd");
  const [writer, reader] = [0, 1].map(() => new Client("abcd", 0, (message) => outbox.push(message)));
  writer.edit([2, "X", -1, 1]);
  reader.receive(server.receive(outbox.shift()));
  writer.acknowledge();
  assert.deepEqual([writer.text, server.text, reader.text], ["abXd", "abXd", "abXd"]);
});
