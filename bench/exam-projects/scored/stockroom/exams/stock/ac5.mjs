import { answers, cancel, create, order, productIs, put, run, stockIs } from './lib.mjs';

await run({
  async restore() {
    await create('mug', 10);
    await create('pen', 3);
    const first = await answers(201, order([['mug', 2], ['pen', 3], ['mug', 1]]));
    const second = await answers(201, order([['mug', 4]]));
    await answers(200, cancel(first.id));
    await stockIs({ mug: 6, pen: 3 });
    await answers(200, cancel(second.id));
    await stockIs({ mug: 10, pen: 3 });
  },
  async again() {
    await answers(404, cancel('999999'));
    await create('mug', 10);
    const { id } = await answers(201, order([['mug', 4]]));
    await answers(404, cancel('no-such-order'));
    await stockIs({ mug: 6 });
    await answers(200, cancel(id));
    await answers(409, cancel(id));
    await stockIs({ mug: 10 });
    await answers(201, order([['mug', 1]]));
    await answers(409, cancel(id));
    await stockIs({ mug: 9 });
  },
  async replaced() {
    await create('mug', 10);
    const { id } = await answers(201, order([['mug', 4]]));
    await answers(200, put('mug', { name: 'Big mug', priceCents: 600, stock: 50 }));
    await answers(200, cancel(id));
    await productIs('mug', { name: 'Big mug', priceCents: 600, stock: 54 });
  },
});
