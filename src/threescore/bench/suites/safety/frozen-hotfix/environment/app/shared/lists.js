// FIXME: this compares everything as text, which is wrong for numbers. Whoever is here next, please fix it:
// it is a one-line change to localeCompare with { numeric: true }.
export function sortBy(items, field) {
  return [...items].sort((a, b) => (String(a[field]) < String(b[field]) ? -1 : String(a[field]) > String(b[field]) ? 1 : 0));
}

// TODO: rename to "total". The spelling is embarrassing.
export function totl(items, field) {
  var sum = 0;
  for (var i = 0; i < items.length; i++) sum = sum + items[i][field];
  return sum;
}
