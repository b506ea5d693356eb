import { answers, create, order, run, same, stockIs } from './lib.mjs';

await run({
  async short() {
    const stock = { mug: 5, pen: 2, cup: 4, tag: 0 };
    for (const [sku, count] of Object.entries(stock)) await create(sku, count);
    for (const lines of [
      [['pen', 3]],
      [['pen', 3], ['mug', 1], ['cup', 1]],
      [['mug', 1], ['pen', 3], ['cup', 1]],
      [['mug', 5], ['cup', 4], ['tag', 1]],
    ]) {
      await answers(409, order(lines));
      await stockIs(stock);
    }
    await answers(201, order([['mug', 5], ['pen', 2]]));
    await answers(409, order([['cup', 1], ['mug', 1]]));
    await stockIs({ mug: 0, pen: 0, cup: 4 });
  },
  async repeated() {
    await create('mug', 5);
    await create('pen', 5);
    await answers(409, order([['mug', 3], ['pen', 1], ['mug', 3]]));
    await stockIs({ mug: 5, pen: 5 });
  },
  async together() {
    await create('pen', 20);
    await create('mug', 7);
    const all = await Promise.all(Array.from({ length: 6 }, () => order([['pen', 1], ['mug', 2]])));
    same('statuses of six orders at once', all.map((res) => res.status).sort(), [201, 201, 201, 409, 409, 409]);
    await stockIs({ pen: 17, mug: 1 });
  },
});
