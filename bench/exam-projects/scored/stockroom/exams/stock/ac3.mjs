import { answers, create, linesOf, order, put, run, same, stockIs } from './lib.mjs';

await run({
  async several() {
    await create('mug', 10, 450);
    await create('pen', 3, 199);
    await create('tag', 5, 0);
    await create('cup', 8, 300);
    const lines = [['mug', 2], ['pen', 3], ['tag', 1]];
    const placed = await answers(201, order(lines));
    same('the order has an id', placed.id != null, true);
    same('lines', linesOf(placed), lines);
    same('totalCents, 2 x 450 + 3 x 199 + 1 x 0', placed.totalCents, 1497);
    await stockIs({ mug: 8, pen: 0, tag: 4, cup: 8 });
  },
  async successive() {
    await create('mug', 10, 450);
    const first = await answers(201, order([['mug', 3]]));
    const second = await answers(201, order([['mug', 3]]));
    same('two orders have different ids', first.id !== second.id, true);
    same('totals', [first.totalCents, second.totalCents], [1350, 1350]);
    await stockIs({ mug: 4 });
    await answers(200, put('mug', { name: 'Mug', priceCents: 501, stock: 20 }));
    same('total at the new price', (await answers(201, order([['mug', 2]]))).totalCents, 1002);
    await stockIs({ mug: 18 });
  },
  async repeated() {
    await create('mug', 5, 450);
    await create('pen', 5, 199);
    const placed = await answers(201, order([['mug', 2], ['pen', 1], ['mug', 3]]));
    same('totalCents, 5 x 450 + 199', placed.totalCents, 2449);
    await stockIs({ mug: 0, pen: 4 });
  },
});
