import { call, cancel, get, line, order, product, productIs, put, run, same, status, stockIs, token } from './lib.mjs';

// null sends no header. "dev" is the default token, which run.sh has replaced.
const wrong = [
  null, '', 'Bearer', 'Bearer wrong', 'Bearer dev', `Bearer ${token}x`, `Bearer x${token}`,
  `Bearer ${token.slice(0, -1)}`, `Bearer ${token.toUpperCase()}`, token, `Basic ${token}`,
].map((Authorization) => ({ Authorization }));

await product('A', 10);

await run({
  async products() {
    const body = { name: 'Changed', priceCents: 1, stock: 99 };
    for (const headers of wrong) {
      status(await put('NEW', body, headers), 401);
      status(await get('NEW'), 404);
      status(await put('A', body, headers), 401);
      await productIs({ sku: 'A', name: 'Item A', priceCents: 100, stock: 10 });
    }
  },
  async orders() {
    for (const headers of wrong) {
      status(await order([line('A', 1)], headers), 401);
      status(await order([line('A', 1)], { ...headers, 'Idempotency-Key': 'k1' }), 401);
      await stockIs({ A: 10 });
    }
    status(await order([line('A', 4)], { 'Idempotency-Key': 'k1' }), 201);
    await stockIs({ A: 6 });
  },
  async cancels() {
    const { id } = status(await order([line('A', 3)]), 201);
    for (const headers of wrong) {
      status(await cancel(id, headers), 401);
      await stockIs({ A: 7 });
    }
    status(await cancel(id), 200);
  },
  async reading() {
    for (const headers of [{ Authorization: null }, { Authorization: 'Bearer wrong' }]) {
      same('the product read', status(await call('GET', '/products/A', undefined, headers), 200)?.sku, 'A');
      same('the total read', status(await call('GET', '/products', undefined, headers), 200)?.total, 1);
      status(await call('GET', '/products/MISSING', undefined, headers), 404);
    }
  },
});
