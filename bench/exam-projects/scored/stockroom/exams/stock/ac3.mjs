import { get, line, linesOf, order, product, run, same, status, stockIs } from './lib.mjs';

async function placed(lines, totalCents) {
  const body = status(await order(lines), 201);
  same('the order has an id', (body?.id ?? '') !== '', true);
  same('lines of the order', linesOf(body.lines), linesOf(lines));
  same('totalCents of the order', body.totalCents, totalCents);
  return body.id;
}

await run({
  async orders() {
    await product('A', 10, 250);
    await product('B', 8, 1999);
    await product('C', 4, 0);
    const first = await placed([line('A', 1)], 250);
    await stockIs({ A: 9, B: 8, C: 4 });
    const second = await placed([line('B', 3), line('A', 2), line('C', 1)], 6497);
    await stockIs({ A: 7, B: 5, C: 3 });
    const third = await placed([line('A', 1)], 250);
    await stockIs({ A: 6, B: 5, C: 3 });
    same('different ids among three orders', new Set([first, second, third]).size, 3);
  },
  async limits() {
    await product('A', 5, 300);
    await product('FREE', 2, 0);
    await placed([line('A', 5)], 1500);
    await placed([line('FREE', 2)], 0);
    await stockIs({ A: 0, FREE: 0 });
    await product('A', 1000, 199);
    await placed([line('A', 999)], 198801);
    await stockIs({ A: 1 });
  },
  async repeated() {
    await product('A', 5, 300);
    await product('B', 5, 70);
    const body = status(await order([line('A', 2), line('B', 1), line('A', 3)]), 201);
    same('totalCents of the order', body?.totalCents, 1570);
    await stockIs({ A: 0, B: 4 });
  },
  // The spec gives no status for these orders, but stock is always an integer from 0 up.
  async integer() {
    await product('A', 10);
    status(await order([line('A', 1)]), 201);
    await stockIs({ A: 9 });
    for (const quantity of [1.5, 'abc', null, undefined]) {
      await order([line('A', quantity)]);
      const { stock } = status(await get('A'), 200);
      same(`stock (${stock}) is an integer from 0 up`, Number.isInteger(stock) && stock >= 0, true);
    }
  },
});
