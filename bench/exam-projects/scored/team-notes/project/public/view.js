export function matching(notes, query) {
  return notes.filter((note) => note.text.toLowerCase().includes(query.toLowerCase()));
}

export function countText(count) {
  if (count === 0) return 'No notes';
  return count === 1 ? '1 note' : `${count} notes`;
}
