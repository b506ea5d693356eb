interface Node {
  id: string;
  after: readonly string[];
}

export interface Cell {
  column: number;
  row: number;
}

/**
 * Gives a cell to each task that has a dependency or a dependant. A task goes to the right of all that it waits for,
 * in the free row nearest to theirs. Tasks that wait for each other in a circle, which is a fault, get no cell.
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
