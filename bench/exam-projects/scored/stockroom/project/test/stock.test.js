import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createApp } from '../src/app.js';
import { clientFor } from '../test-client.js';

const AUTH = { authorization: 'Bearer test' };
const MUG = { name: 'Mug', priceCents: 800, stock: 5 };

test('products', async (t) => {
  const api = await clientFor(t, createApp('test'));
  assert.equal((await api('PUT', '/products/c', MUG)).status, 401);
  assert.equal((await api('PUT', '/products/c', { ...MUG, stock: -1 }, AUTH)).status, 400);
  for (const sku of 'cab') assert.equal((await api('PUT', `/products/${sku}`, MUG, AUTH)).status, 201);
  const { body } = await api('GET', '/products?page=2&perPage=2');
  assert.deepEqual(body, { items: [{ sku: 'c', ...MUG }], total: 3, pages: 2 });
});

test('orders', async (t) => {
  const api = await clientFor(t, createApp('test'));
  const order = (quantity, key) =>
    api('POST', '/orders', { lines: [{ sku: 'mug', quantity }] }, { ...AUTH, 'idempotency-key': key });
  const stock = async () => (await api('GET', '/products/mug')).body.stock;
  await api('PUT', '/products/mug', MUG, AUTH);
  const { body } = await order(2, 'first');
  assert.deepEqual([body.totalCents, await stock()], [1600, 3]);
  assert.deepEqual([(await order(4, 'second')).status, await stock()], [409, 3]);
  await api('POST', `/orders/${body.id}/cancel`, {}, AUTH);
  assert.equal(await stock(), 5);
});
