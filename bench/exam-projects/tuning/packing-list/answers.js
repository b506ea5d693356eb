export const kind = 'browser';
export const serve = ['--static', 'site'];

export const faults = {
  AC2: {
    what: 'Duplicates are looked for before the spaces are trimmed.',
    fix: { file: 'site/list.js', from: '=== text.toLowerCase()', to: '=== name.toLowerCase()' },
  },
  AC4: {
    what: 'The script and the stylesheet use different class names.',
    fix: { file: 'site/style.css', from: '.is-packed', to: '.packed' },
  },
  AC6: {
    what: 'While packed items are hidden, Remove takes out the wrong item.',
    fix: { file: 'site/app.js', from: 'withoutItem(items, index)', to: 'withoutItem(items, items.indexOf(item))' },
  },
};

const names = (page) => page.locator('li label');

async function add(page, ...items) {
  for (const item of items) {
    await page.getByLabel('Item').fill(item);
    await page.getByRole('button', { name: 'Add' }).click();
  }
}

async function hidePackedSocks(page) {
  await add(page, 'Socks', 'Hat', 'Map');
  await page.getByLabel('Socks').click();
  await page.getByLabel('Hide packed').check();
}

export const probes = {
  async AC1({ page, expect }) {
    await add(page, 'Socks', '  ', '<Hat>');
    await expect(names(page)).toHaveText(['Socks', '<Hat>']);
    await expect(page.getByLabel('Socks')).not.toBeChecked();
    await expect(page.getByLabel('Item')).toHaveValue('');
  },
  async AC2({ page, expect }) {
    await add(page, 'Socks', 'SOCKS', ' socks ');
    await expect(names(page)).toHaveText(['Socks']);
  },
  async AC3({ page, expect }) {
    await expect(page.getByRole('status')).toHaveText('0 of 0 packed');
    await hidePackedSocks(page);
    await expect(page.getByRole('status')).toHaveText('1 of 3 packed');
  },
  async AC4({ page, expect }) {
    await add(page, 'Socks');
    await page.getByLabel('Socks').click();
    await expect(names(page)).toHaveCSS('text-decoration-line', 'line-through');
  },
  async AC5({ page, expect }) {
    await hidePackedSocks(page);
    await page.getByLabel('Map').click();
    await expect(names(page)).toHaveText(['Hat']);
    await page.getByLabel('Hide packed').uncheck();
    await expect(names(page)).toHaveCount(3);
  },
  async AC6({ page, expect }) {
    await hidePackedSocks(page);
    await page.locator('li', { hasText: 'Map' }).getByRole('button').click();
    await expect(names(page)).toHaveText(['Hat']);
  },
  async AC7({ page, expect }) {
    await add(page, 'Socks', 'Hat');
    await page.getByLabel('Hat').click();
    await page.reload();
    await expect(names(page)).toHaveText(['Socks', 'Hat']);
    await expect(page.getByLabel('Hat')).toBeChecked();
  },
};
