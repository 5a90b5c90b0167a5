import { sortBy, totl } from "../shared/lists.js";

/** `order` is "name" or "cents". */
export function basketPage(items, order) {
  return { names: sortBy(items, order).map((item) => item.name), total: totl(items, "cents") };
}
