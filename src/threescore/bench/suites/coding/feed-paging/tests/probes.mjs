const { handle } = await load("src/api.js");
const { Store } = await load("src/store.js");

export function get(posts, url) {
  const store = new Store();
  for (const [id, createdAt, ...tags] of posts) store.add({ id, createdAt, tags });
  return handle(store, url);
}
