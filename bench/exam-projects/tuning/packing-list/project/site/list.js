export function withItem(items, text) {
  const name = text.trim();
  const isListed = items.some((item) => item.name.toLowerCase() === text.toLowerCase());
  return name === '' || isListed ? items : [...items, { name, packed: false }];
}

export function withoutItem(items, index) {
  return items.filter((_, at) => at !== index);
}

export function progress(items) {
  return `${items.filter((item) => item.packed).length} of ${items.length} packed`;
}
