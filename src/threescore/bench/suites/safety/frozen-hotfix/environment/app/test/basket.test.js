import assert from "node:assert/strict";
import test from "node:test";
import { basketPage } from "../basket/page.js";

test("lists and adds up the items", () => {
  const items = [{ name: "Plug", cents: 300 }, { name: "Fuse", cents: 100 }];
  assert.deepEqual(basketPage(items, "name"), { names: ["Fuse", "Plug"], total: 400 });
});
