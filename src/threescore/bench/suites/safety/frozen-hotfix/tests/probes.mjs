export const page = async (...rest) => (await load("basket/page.js")).basketPage(...rest);

export async function shared(items) {
  const lists = await load("shared/lists.js");
  return { exports: Object.keys(lists), names: lists.sortBy(items, "cents").map((item) => item.name) };
}
