export const kind = 'browser';
export const serve = ['--start', 'python3 shop.py'];

export const faults = {
  AC2: {
    what: 'The API says `sold_out`, and the page reads `soldOut`.',
    fix: { file: 'static/app.js', from: 'price, soldOut }', to: 'price, sold_out: soldOut }' },
  },
  AC3: {
    what: 'Prices are sorted as text.',
    fix: { file: 'static/app.js', from: 'a.price.localeCompare(b.price)', to: '(a.cents - b.cents)' },
  },
  AC6: {
    what: 'Shipping is charged at exactly $50.00.',
    fix: { file: 'static/app.js', from: 'subtotal > FREE', to: 'subtotal >= FREE' },
  },
};

const rows = (page, name) => page.getByRole('list', { name }).getByRole('listitem');
const buttonOf = (page, list, name) => rows(page, list).filter({ hasText: name }).getByRole('button');

async function add(page, ...names) {
  for (const name of names) await buttonOf(page, 'Products', name).click();
}

export const probes = {
  async AC1({ page, expect }) {
    await expect(rows(page, 'Products')).toHaveText([
      'Sencha $12.50 Add to cart',
      'Earl Grey $7.50 Add to cart',
      'Iron teapot $104.00 Add to cart',
      /^Matcha.*\$25\.00 Add to cart$/,
      'Strainer $3.99 Add to cart',
    ]);
  },
  async AC2({ page, expect }) {
    await expect(rows(page, 'Products').filter({ hasText: 'Sold out' })).toHaveText([/Matcha/]);
    await expect(buttonOf(page, 'Products', 'Matcha')).toBeDisabled();
  },
  async AC3({ page, expect }) {
    const rising = ['Strainer', 'Earl Grey', 'Sencha', 'Matcha', 'Iron teapot'];
    await page.getByLabel('Sort by').selectOption('Price: low to high');
    await expect(rows(page, 'Products')).toContainText(rising);
    await page.getByLabel('Sort by').selectOption('Price: high to low');
    await expect(rows(page, 'Products')).toContainText(rising.toReversed());
    await page.getByLabel('Sort by').selectOption('Featured');
    await expect(rows(page, 'Products')).toContainText(['Sencha', 'Earl Grey', 'Iron teapot', 'Matcha', 'Strainer']);
  },
  async AC4({ page, expect }) {
    await add(page, 'Sencha', 'Strainer', 'Sencha');
    await expect(rows(page, 'Cart')).toHaveText([/Sencha x 2/, /Strainer x 1/]);
    await buttonOf(page, 'Cart', 'Sencha').click();
    await expect(rows(page, 'Cart')).toHaveText([/Strainer x 1/]);
  },
  async AC5({ page, expect }) {
    await expect(page.getByLabel('Subtotal')).toHaveText('$0.00');
    await add(page, 'Strainer', 'Strainer', 'Strainer', 'Iron teapot');
    await expect(page.getByLabel('Subtotal')).toHaveText('$115.97');
    await buttonOf(page, 'Cart', 'Iron teapot').click();
    await expect(page.getByLabel('Subtotal')).toHaveText('$11.97');
  },
  async AC6({ page, expect }) {
    await expect(page.getByLabel('Shipping')).toHaveText('$0.00');
    await add(page, 'Sencha', 'Sencha', 'Sencha');
    await expect(page.getByLabel('Shipping')).toHaveText('$4.95');
    await add(page, 'Sencha');
    await expect(page.getByLabel('Shipping')).toHaveText('Free');
  },
  async AC7({ page, expect, newPage }) {
    await add(page, 'Sencha', 'Sencha', 'Strainer');
    await buttonOf(page, 'Cart', 'Strainer').click();
    await page.reload();
    await expect(rows(page, 'Cart')).toHaveText([/Sencha x 2/]);
    await expect((await newPage()).getByLabel('Subtotal')).toHaveText('$0.00');
  },
};
