// What the scenarios share: the spec's range, and a visitor's actions on the page.
export const PRICES = {
  Sencha: '$12.50',
  'Earl Grey': '$7.50',
  'Iron teapot': '$104.00',
  Matcha: '$25.00',
  Strainer: '$3.99',
};
export const FEATURED = Object.keys(PRICES);
export const IN_STOCK = FEATURED.filter((name) => name !== 'Matcha');

export function shop(page, expect) {
  const list = (name) => page.getByRole('list', { name, exact: true });
  const products = list('Products').getByRole('listitem');
  const lines = list('Cart').getByRole('listitem').filter({ hasText: /x \d/ });
  const product = (name) => products.filter({ hasText: name });
  const button = (name) => product(name).getByRole('button', { name: 'Add to cart' });
  const line = (name) => lines.filter({ hasText: name });
  const done = [];

  // Runs a step. A failure says what was done and expected, then what came.
  async function check(expected, step) {
    try {
      await step();
    } catch (error) {
      const did = ['opened the shop', ...done].join(', ');
      throw new Error(`Did: ${did}.\nExpected: ${expected}.\nGot: ${error.message}`);
    }
  }

  return {
    products, lines, product, button, check,
    async add(name, times = 1) {
      done.push(`added ${name} ${times} time(s)`);
      for (let i = 0; i < times; i++) {
        await check(`"Add to cart" on ${name} can be clicked`, () => button(name).click());
      }
    },
    async remove(name) {
      done.push(`clicked Remove on ${name}`);
      await check(`${name} has a "Remove" button`, () =>
        line(name).getByRole('button', { name: 'Remove' }).click());
    },
    async sort(label) {
      done.push(`sorted by "${label}"`);
      await check(`"Sort by" offers "${label}"`, () =>
        page.getByLabel('Sort by').selectOption({ label }));
    },
    async reload() {
      done.push('reloaded');
      await page.reload();
    },
    order: (names) => check(`products in the order ${names.join(', ')}`, () =>
      expect(products).toHaveText(names.map((name) => new RegExp(name)))),
    // The cart holds just these lines, in any order.
    cart: (...texts) => check(`the cart holds ${texts.join(', ') || 'nothing'}`, async () => {
      await expect(product('Sencha')).toBeVisible();
      for (const text of texts) {
        await expect(line(text.split(' x ')[0])).toHaveText([new RegExp(`${text}(?!\\d)`)]);
      }
      await expect(lines).toHaveCount(texts.length);
    }),
    figure: (label, text) => check(`${label} reads ${text}`, () =>
      expect(page.getByLabel(label, { exact: true })).toHaveText(text)),
  };
}
