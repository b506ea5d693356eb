import { line, order, product, run, same, status, stockIs } from './lib.mjs';

await run({
  async short() {
    await product('A', 3);
    await product('NONE', 0);
    status(await order([line('A', 4)]), 409);
    status(await order([line('NONE', 1)]), 409);
    await stockIs({ A: 3, NONE: 0 });
    status(await order([line('A', 2)]), 201);
    status(await order([line('A', 2)]), 409);
    await stockIs({ A: 1 });
    status(await order([line('A', 1)]), 201);
    await stockIs({ A: 0 });
  },
  async position() {
    for (const sku of ['A', 'B', 'C']) await product(sku, 5);
    for (const [a, b, c] of [[6, 1, 2], [1, 6, 2], [5, 2, 6], [6, 6, 6]]) {
      status(await order([line('A', a), line('B', b), line('C', c)]), 409);
      await stockIs({ A: 5, B: 5, C: 5 });
    }
  },
  async repeated() {
    await product('A', 5);
    await product('B', 5);
    for (const lines of [[line('A', 3), line('A', 3)], [line('A', 2), line('B', 1), line('A', 2), line('A', 2)]]) {
      status(await order(lines), 409);
      await stockIs({ A: 5, B: 5 });
    }
  },
  // The spec gives no status for an unknown product, but the order cannot be filled.
  async unknown() {
    await product('A', 5);
    const response = await order([line('A', 2), line('MISSING', 1)]);
    same('an order with an unknown product is refused', response.status >= 400, true);
    await stockIs({ A: 5 });
    status(await order([line('A', 6)]), 409);
  },
  async together() {
    await product('A', 20);
    await product('B', 7);
    const answers = await Promise.all(Array.from({ length: 6 }, () => order([line('A', 1), line('B', 2)])));
    same('statuses of six orders at once', answers.map((r) => r.status).sort(), [201, 201, 201, 409, 409, 409]);
    await stockIs({ A: 17, B: 1 });
  },
});
