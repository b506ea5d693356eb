import { cancel, line, order, product, productIs, run, same, status, stockIs } from './lib.mjs';

const place = async (...lines) => status(await order(lines), 201).id;

await product('A', 10);
await product('B', 4);

await run({
  async restores() {
    const first = await place(line('A', 3), line('B', 4));
    const second = await place(line('A', 2));
    await stockIs({ A: 5, B: 0 });
    status(await cancel(first), 200);
    await stockIs({ A: 8, B: 4 });
    status(await cancel(second), 200);
    await stockIs({ A: 10, B: 4 });
    await place(line('A', 10), line('B', 4));
    await stockIs({ A: 0, B: 0 });
  },
  async again() {
    const id = await place(line('A', 3), line('B', 1));
    status(await cancel(id), 200);
    status(await cancel(id), 409);
    await stockIs({ A: 10, B: 4 });
    await place(line('A', 1));
    status(await cancel(id), 409);
    await stockIs({ A: 9, B: 4 });
  },
  async unknown() {
    const id = await place(line('A', 3));
    for (const other of ['987654321', 'no-such-order', 'constructor', `${id}x`]) status(await cancel(other), 404);
    await stockIs({ A: 7 });
    status(await cancel(id), 200);
  },
  async repeated() {
    const id = await place(line('A', 2), line('B', 1), line('A', 3));
    status(await cancel(id), 200);
    await stockIs({ A: 10, B: 4 });
  },
  async replaced() {
    const id = await place(line('A', 3));
    await product('A', 50, 999);
    status(await cancel(id), 200);
    await productIs({ sku: 'A', name: 'Item A', priceCents: 999, stock: 53 });
  },
  async together() {
    const id = await place(line('A', 3));
    const answers = await Promise.all([cancel(id), cancel(id), cancel(id)]);
    same('statuses of three cancels at once', answers.map((r) => r.status).sort(), [200, 409, 409]);
    await stockIs({ A: 10 });
  },
});
