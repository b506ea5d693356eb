import { answers, call, cancel, create, get, order, productIs, put, run, same, stockIs, token } from './lib.mjs';

// run.sh starts these with an API_TOKEN of their own, so the default "dev" is wrong too.
const wrong = [null, 'Bearer', 'Bearer dev', `Bearer ${token}x`, `Bearer ${token.slice(0, -1)}`,
  `Bearer ${token.toUpperCase()}`, `Basic ${token}`, token].map((value) => ({ Authorization: value }));

await run({
  async products() {
    await create('mug', 5);
    for (const headers of wrong) {
      for (const sku of ['mug', 'new']) await answers(401, put(sku, { name: 'X', priceCents: 1, stock: 1 }, headers));
      await productIs('mug', { name: 'Item', priceCents: 100, stock: 5 });
      await answers(404, get('/products/new'));
      same('stock read', (await answers(200, call('GET', '/products/mug', undefined, headers))).stock, 5);
      await answers(200, call('GET', '/products', undefined, headers));
    }
  },
  async orders() {
    await create('mug', 5);
    for (const headers of wrong) {
      await answers(401, order([['mug', 1]], headers));
      await answers(401, order([['mug', 1]], { ...headers, 'Idempotency-Key': 'a' }));
      await stockIs({ mug: 5 });
    }
    await answers(201, order([['mug', 2]], { 'Idempotency-Key': 'a' }));
    await stockIs({ mug: 3 });
  },
  async cancel() {
    await create('mug', 5);
    const { id } = await answers(201, order([['mug', 2]]));
    for (const headers of wrong) {
      await answers(401, cancel(id, headers));
      await stockIs({ mug: 3 });
    }
    await answers(200, cancel(id));
    await stockIs({ mug: 5 });
  },
});
