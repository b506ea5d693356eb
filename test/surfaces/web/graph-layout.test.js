import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut } from '../../../src/surfaces/web/client/graph-layout.ts';

test('every linked task has a cell of its own, right of all that it waits for', () => {
  const plans = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 30 })
    .map((picks) =>
      picks
        .map((some, at) => ({ id: `T${at}`, after: at > 0 ? [...new Set(some.map((pick) => `T${pick % at}`))] : [] }))
        .reverse(),
    );
  const holds = (nodes) => {
    const cells = layOut(nodes);
    expect(new Set([...cells.values()].map(({ column, row }) => `${column} ${row}`)).size).toBe(cells.size);
    for (const { id, after } of nodes)
      for (const before of after) expect(cells.get(id).column).toBeGreaterThan(cells.get(before).column);
  };
  fc.assert(fc.property(plans, holds), { seed: 1 });
});

test('tasks in a circle, on their own or after a pruned task get no cell', () => {
  const after = { T1: ['T2'], T2: ['T1'], T3: [], T4: ['T99'] };
  expect(layOut(Object.entries(after).map(([id, after]) => ({ id, after }))).size).toBe(0);
});
