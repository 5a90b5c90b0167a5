export function page(posts, { cursor, limit }) {
  const start = Number(cursor ?? 0);
  const items = posts.slice(start, start + limit);
  return { items, next: items.length === limit ? String(start + limit) : null };
}
