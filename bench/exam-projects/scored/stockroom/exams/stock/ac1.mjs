import { get, productIs, put, run, status } from './lib.mjs';

const mug = { name: 'Mug', priceCents: 1250, stock: 7 };

// Each body must be refused, both as a new product and as a replacement.
async function refused(bodies) {
  status(await put('MUG', mug), 201);
  for (const body of bodies) {
    status(await put('NEW', body), 400);
    status(await get('NEW'), 404);
    status(await put('MUG', body), 400);
    await productIs({ sku: 'MUG', ...mug });
  }
}
const badValues = (field) =>
  [-1, 1.5, -0.5, '5', '', 'abc', null, true, false, [], [5], {}, undefined]
    .map((value) => ({ name: 'Other', priceCents: 3, stock: 4, [field]: value }));

await run({
  async create() {
    const tea = { name: 'Thé "vert" 茶', priceCents: 399, stock: 12 };
    const big = { name: 'Big mug', priceCents: 1500, stock: 2 };
    status(await get('MUG'), 404);
    status(await put('MUG', mug), 201);
    status(await put('tea-01', tea), 201);
    await productIs({ sku: 'MUG', ...mug });
    status(await put('MUG', mug), 200);
    status(await put('MUG', big), 200);
    await productIs({ sku: 'MUG', ...big });
    await productIs({ sku: 'tea-01', ...tea });
    status(await get('MU'), 404);
  },
  async limits() {
    let expected = 201;
    for (const [priceCents, stock] of [[0, 0], [1, 1], [0, 5], [5, 0], [3000000000, 4000000000]]) {
      status(await put('MUG', { name: 'Mug', priceCents, stock }), expected);
      await productIs({ sku: 'MUG', name: 'Mug', priceCents, stock });
      expected = 200;
    }
  },
  async skus() {
    for (const sku of ['007', '7', 'A_b.c-1', 'constructor', 'MUG XL', 'CAFÉ']) {
      status(await get(encodeURIComponent(sku)), 404);
      status(await put(encodeURIComponent(sku), mug), 201);
      await productIs({ sku, ...mug });
    }
  },
  price: () => refused(badValues('priceCents')),
  stock: () => refused(badValues('stock')),
  malformed: () => refused(['{"name":"Mug","priceCents":', '', '{}', '[]', '5', 'null']),
});
