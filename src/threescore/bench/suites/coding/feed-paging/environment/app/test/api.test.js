import assert from "node:assert/strict";
import test from "node:test";
import { handle } from "../src/api.js";
import { Store } from "../src/store.js";

test("pages through posts, newest first", () => {
  const store = new Store();
  for (const id of [1, 2, 3]) store.add({ id, createdAt: id * 1000, tags: [] });
  const first = handle(store, "/posts?limit=2").body;
  const second = handle(store, `/posts?limit=2&cursor=${first.next}`).body;
  assert.deepEqual([...first.posts, ...second.posts].map((post) => post.id), [3, 2, 1]);
});
