// What a visitor can do and see. Each step is logged, so a failure shows what was done.
export const FEATURED = ['Sencha', 'Earl Grey', 'Iron teapot', 'Matcha', 'Strainer'];

export function shop(page, expect, who = 'visitor') {
  const say = (text) => console.log(`${who}: ${text}`);
  const items = (name) => page.getByRole('list', { name, exact: true, includeHidden: true }).getByRole('listitem');
  const products = items('Products');
  const lines = items('Cart');
  const product = (name) => products.filter({ hasText: name });
  const button = (name) => product(name).getByRole('button', { name: 'Add to cart' });
  const figure = async (label, value) => {
    say(`expects ${label} ${value}`);
    await expect(page.getByLabel(label, { exact: true })).toHaveText(value);
  };
  return {
    say,
    product,
    button,
    async add(name, times = 1) {
      say(`adds ${name} ${times} time(s)`);
      for (let i = 0; i < times; i++) await button(name).click();
    },
    async remove(name) {
      say(`removes ${name}`);
      await lines.filter({ hasText: name }).getByRole('button', { name: 'Remove' }).click();
    },
    async sort(label) {
      say(`sorts by ${label}`);
      await page.getByLabel('Sort by').selectOption({ label });
    },
    async reload() {
      say('reloads');
      await page.reload();
      await expect(product('Sencha')).toBeVisible();
    },
    async hasProducts(names) {
      say(`expects the products in this order: ${names.join(', ')}`);
      await expect(products).toHaveText(names.map((name) => new RegExp(name)));
    },
    // The spec leaves the order of the lines open.
    async hasCart(...texts) {
      say(`expects the cart to hold: ${texts.join(', ') || 'nothing'}`);
      for (const text of texts) {
        await expect(lines.filter({ hasText: text.split(' x ')[0] })).toHaveText([new RegExp(`${text}(?!\\d)`)]);
      }
      await expect(lines.filter({ hasText: / x \d/ })).toHaveCount(texts.length);
    },
    hasSubtotal: (value) => figure('Subtotal', value),
    hasShipping: (value) => figure('Shipping', value),
  };
}
