import { page } from "./paging.js";

export function handle(store, url) {
  const { pathname, searchParams } = new URL(url, "http://feed.invalid");
  if (pathname !== "/posts") return { status: 404, body: { error: "not found" } };

  const limit = parseInt(searchParams.get("limit")) || 20;
  if (limit > 100) return { status: 400, body: { error: "bad limit" } };

  const tag = searchParams.get("tag");
  const { items, next } = page(store.newestFirst(), { cursor: searchParams.get("cursor"), limit });
  return { status: 200, body: { posts: items.filter((post) => !tag || post.tags.includes(tag)), next } };
}
