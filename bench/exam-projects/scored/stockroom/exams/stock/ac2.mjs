import { call, product, productOf, run, same, status } from './lib.mjs';

// range(1, 3) is P01, P02, P03.
const range = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, i) => `P${String(from + i).padStart(2, '0')}`);
const list = async (query) => status(await call('GET', `/products${query}`), 200);

async function add(skus) {
  for (const sku of skus) await product(sku, 5);
}
async function itemsAre(query, skus) {
  same(`skus of GET /products${query}`, (await list(query))?.items?.map((p) => p.sku), skus);
}
async function countsAre(query, total, pages) {
  const body = await list(query);
  same(`counts of GET /products${query}`, { total: body?.total, pages: body?.pages }, { total, pages });
}

await run({
  async defaults() {
    await add(range(1, 40));
    for (const query of ['', '?page=1', '?perPage=20', '?page=1&perPage=20']) {
      await itemsAre(query, range(1, 20));
    }
    await itemsAre('?page=2', range(21, 40));
  },
  async paging() {
    await add(range(1, 25).reverse());
    await itemsAre('?perPage=7', range(1, 7));
    await itemsAre('?page=2&perPage=7', range(8, 14));
    await itemsAre('?page=4&perPage=7', range(22, 25));
    await itemsAre('?page=5&perPage=7', []);
    await itemsAre('?page=12&perPage=1', ['P12']);
    await itemsAre('?perPage=30', range(1, 25));
  },
  async order() {
    for (const [sku, stock] of [['PEAR', 1], ['APPLE', 9], ['ZEST', 3], ['FIG', 0]]) await product(sku, stock);
    await itemsAre('', ['APPLE', 'FIG', 'PEAR', 'ZEST']);
    await product('APPLE', 2, 750);
    await add(['BEAN', 'APP']);
    await itemsAre('?perPage=3', ['APP', 'APPLE', 'BEAN']);
    await itemsAre('?page=2&perPage=3', ['FIG', 'PEAR', 'ZEST']);
    same('total after a replacement', (await list('')).total, 6);
    same('the replaced product in the list', productOf((await list('')).items[1]),
      { sku: 'APPLE', name: 'Item APPLE', priceCents: 750, stock: 2 });
  },
  async counts() {
    await add(range(1, 1));
    await countsAre('', 1, 1);
    await add(range(2, 20));
    await countsAre('', 20, 1);
    await add(range(21, 21));
    await countsAre('', 21, 2);
    for (const [perPage, pages] of [[1, 21], [2, 11], [5, 5], [7, 3], [21, 1], [50, 1]]) {
      await countsAre(`?perPage=${perPage}`, 21, pages);
    }
    await countsAre('?page=2', 21, 2);
    await countsAre('?page=3', 21, 2);
  },
  async empty() {
    await itemsAre('', []);
    await countsAre('', 0, 0);
  },
});
