import { answers, create, get, productOf, put, run, same } from './lib.mjs';

async function pageIs(query, skus, total, pages) {
  const body = await answers(200, get(`/products${query}`));
  const got = { skus: body?.items?.map((item) => item.sku), total: body?.total, pages: body?.pages };
  same(`GET /products${query}`, got, { skus, total, pages });
  return body.items;
}

await run({
  async defaults() {
    const skus = Array.from({ length: 21 }, (_, i) => `p${10 + i}`);
    for (const sku of skus.slice(0, 20)) await create(sku, 1);
    await pageIs('', skus.slice(0, 20), 20, 1);
    await create(skus[20], 1);
    for (const query of ['', '?page=1&perPage=20']) await pageIs(query, skus.slice(0, 20), 21, 2);
    await pageIs('?page=2', ['p30'], 21, 2);
    await pageIs('?perPage=7', skus.slice(0, 7), 21, 3);
  },
  async sizes() {
    const skus = Array.from({ length: 120 }, (_, i) => `p${100 + i}`);
    for (const sku of skus) await create(sku, 1);
    await pageIs('?page=2&perPage=50', skus.slice(50, 100), 120, 3);
    await pageIs('?page=3&perPage=50', skus.slice(100), 120, 3);
    await pageIs('?page=4&perPage=50', [], 120, 3);
    await pageIs('?page=120&perPage=1', ['p219'], 120, 120);
    await pageIs('?perPage=119', skus.slice(0, 119), 120, 2);
    await pageIs('?perPage=120', skus, 120, 1);
    await pageIs('?perPage=200', skus, 120, 1);
  },
  async order() {
    for (const sku of ['pen', '200', 'mug', 'bag', '050', 'cup']) await create(sku, 0);
    const bag = { name: 'Zip bag', priceCents: 999, stock: 4 };
    await answers(200, put('bag', bag));
    const items = await pageIs('?page=1&perPage=4', ['050', '200', 'bag', 'cup'], 6, 2);
    same('the listed bag', productOf(items[2]), { sku: 'bag', ...bag });
    await pageIs('?page=2&perPage=4', ['mug', 'pen'], 6, 2);
  },
  async empty() {
    // "How many pages they fill": no products fill no pages.
    await pageIs('', [], 0, 0);
    await create('mug', 1);
    await pageIs('', ['mug'], 1, 1);
  },
});
