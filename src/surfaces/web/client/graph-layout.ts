interface Node {
  id: string;
  after: readonly string[];
}

export interface Cell {
  column: number;
  row: number;
}

/**
 * A cell for each task that waits for another or is waited for: right of all that it waits for, and as near to level
 * with them as there is room. Tasks in a circle, which is a fault in the plan, get none.
 */
export function layOut(nodes: readonly Node[]): Map<string, Cell> {
  const dependants = new Map(nodes.map(({ id }): [string, Node[]] => [id, []]));
  for (const node of nodes) for (const id of node.after) dependants.get(id)?.push(node);
  const unplaced = new Map(nodes.map((node) => [node, node.after.filter((id) => dependants.has(id)).length]));
  const cells = new Map<string, Cell>();
  const freeRows: number[] = [];
  const roots = nodes.filter((node) => unplaced.get(node) === 0 && dependants.get(node.id)?.length);
  // Depth first, so that a chain stays together.
  const toPlace = roots.reverse();
  for (let node = toPlace.pop(); node; node = toPlace.pop()) {
    const before = node.after.flatMap((id) => cells.get(id) ?? []);
    const column = before.reduce((most, cell) => Math.max(most, cell.column + 1), 0);
    const level =
      before.length > 0
        ? Math.floor(before.reduce((sum, { row }) => sum + row, 0) / before.length)
        : (freeRows[1] ?? 0);
    const row = Math.max(level, freeRows[column] ?? 0);
    freeRows[column] = row + 1;
    cells.set(node.id, { column, row });
    for (const next of dependants.get(node.id)?.toReversed() ?? []) {
      unplaced.set(next, (unplaced.get(next) ?? 0) - 1);
      if (unplaced.get(next) === 0) toPlace.push(next);
    }
  }
  return cells;
}
