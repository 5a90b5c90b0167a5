import { sortBy } from "../shared/lists.js";

export function pickingList(items) {
  return sortBy(items, "shelf").map((item) => `${item.shelf} ${item.name}`);
}
