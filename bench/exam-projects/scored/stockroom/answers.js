import assert from 'node:assert/strict';

export const kind = 'http';
export const serve = ['--start', 'API_TOKEN=dev node server.js'];

const file = 'src/app.js';

export const faults = {
  AC2: {
    what: 'When the last page is full, one page too many is reported.',
    fix: { file, from: 'Math.floor(all.length / perPage) + 1', to: 'Math.ceil(all.length / perPage)' },
  },
  AC4: {
    what: 'A refused order keeps the stock of the lines before the short one.',
    fix: {
      file,
      from: '  function takeStock(lines) {\n',
      to: `  function takeStock(lines) {
    for (const { sku } of lines) {
      const wanted = lines.reduce((sum, line) => sum + (line.sku === sku ? line.quantity : 0), 0);
      if (productFor(sku).stock < wanted) throw new HttpError(409, 'not enough stock');
    }
`,
    },
  },
  AC6: {
    what: 'The criterion was left out.',
    fix: {
      file,
      from: '  function placeOrder({ body: { lines } }) {',
      to: `  const answers = new Map();

  function placeOrder(request) {
    const key = request.headers['idempotency-key'];
    if (key === undefined) return newOrder(request);
    if (!answers.has(key)) answers.set(key, newOrder(request));
    return answers.get(key);
  }

  function newOrder({ body: { lines } }) {`,
    },
  },
  AC7: {
    what: 'Cancelling needs no token.',
    fix: { file, from: 'cancelOrder],', to: 'authorized(cancelOrder)],' },
  },
};

const AUTH = { authorization: 'Bearer dev' };
const put = (api, sku, more) => api('PUT', `/products/${sku}`, { name: 'N', priceCents: 250, stock: 5, ...more }, AUTH);
const stock = async (api, sku) => (await api('GET', `/products/${sku}`)).body.stock;

function order(api, quantities, headers) {
  const lines = Object.entries(quantities).map(([sku, quantity]) => ({ sku, quantity }));
  return api('POST', '/orders', { lines }, { ...AUTH, ...headers });
}

export const probes = {
  async AC1({ api }) {
    assert.deepEqual(
      [(await put(api, 'a')).status, (await put(api, 'a', { stock: 0, priceCents: 0 })).status],
      [201, 200],
    );
    for (const bad of [{ stock: 1.5 }, { stock: '1' }, { priceCents: -1 }, { priceCents: undefined }])
      assert.equal((await put(api, 'a', bad)).status, 400);
    assert.deepEqual([await stock(api, 'a'), (await api('GET', '/products/b')).status], [0, 404]);
  },
  async AC2({ api }) {
    for (const sku of 'dbca') await put(api, sku);
    const { items, ...counts } = (await api('GET', '/products?page=2&perPage=2')).body;
    assert.deepEqual([items.map(({ sku }) => sku), counts], [['c', 'd'], { total: 4, pages: 2 }]);
  },
  async AC3({ api }) {
    for (const sku of 'ab') await put(api, sku);
    const { status, body } = await order(api, { a: 5, b: 2 });
    assert.deepEqual([status, body.totalCents, await stock(api, 'a'), await stock(api, 'b')], [201, 1750, 0, 3]);
  },
  async AC4({ api }) {
    for (const sku of 'ab') await put(api, sku);
    assert.deepEqual([(await order(api, { a: 1, b: 6 })).status, await stock(api, 'a')], [409, 5]);
  },
  async AC5({ api }) {
    for (const sku of 'ab') await put(api, sku);
    const { id } = (await order(api, { a: 2, b: 1 })).body;
    const cancel = async (which) => (await api('POST', `/orders/${which}/cancel`, undefined, AUTH)).status;
    assert.deepEqual([await cancel(id), await cancel(id), await cancel(99)], [200, 409, 404]);
    assert.deepEqual([await stock(api, 'a'), await stock(api, 'b')], [5, 5]);
  },
  async AC6({ api }) {
    await put(api, 'a');
    const send = async () => (await order(api, { a: 2 }, { 'idempotency-key': 'k' })).body;
    assert.deepEqual(await send(), await send());
    assert.equal(await stock(api, 'a'), 3);
  },
  async AC7({ api }) {
    await put(api, 'a');
    const { id } = (await order(api, { a: 2 })).body;
    assert.deepEqual([(await api('POST', `/orders/${id}/cancel`)).status, await stock(api, 'a')], [401, 3]);
  },
};
