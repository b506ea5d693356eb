import { answers, get, productIs, put, run } from './lib.mjs';

const mug = { name: 'Mug', priceCents: 450, stock: 7 };

async function refuses(body) {
  await answers(400, put('new', body));
  await answers(404, get('/products/new'));
  await answers(400, put('mug', body));
  await productIs('mug', mug);
}

await run({
  async replace() {
    const cup = { name: 'Café cup ☕', priceCents: 1234567, stock: 100000 };
    await answers(404, get('/products/mug'));
    await answers(201, put('mug', mug));
    await productIs('mug', mug);
    await answers(201, put('CUP-01_b', cup));
    const bigger = { name: 'Big mug', priceCents: 600, stock: 2 };
    await answers(200, put('mug', bigger));
    await answers(200, put('mug', bigger));
    await productIs('mug', bigger);
    await productIs('CUP-01_b', cup);
    await answers(404, get('/products/mu'));
  },
  async zero() {
    await answers(201, put('mug', { ...mug, priceCents: 0, stock: 0 }));
    await productIs('mug', { ...mug, priceCents: 0, stock: 0 });
    for (const [priceCents, stock] of [[1, 1], [0, 1], [1, 0]]) {
      await answers(200, put('mug', { ...mug, priceCents, stock }));
      await productIs('mug', { ...mug, priceCents, stock });
    }
  },
  async invalid() {
    await answers(201, put('mug', mug));
    for (const field of ['priceCents', 'stock']) {
      for (const value of [-1, 0.5, 4.99, '5', '', 'many', null, undefined, true, [5], {}]) {
        await refuses({ name: 'Changed', priceCents: 1, stock: 1, [field]: value });
      }
    }
  },
  async malformed() {
    await answers(201, put('mug', mug));
    for (const body of ['{}', '[]', '', '{"name":"Mug","priceCents":4,"stock":', 'null']) await refuses(body);
  },
});
