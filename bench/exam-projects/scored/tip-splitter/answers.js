import assert from 'node:assert/strict';

export const kind = 'browser';
export const serve = ['--static', 'public'];

export const faults = {
  AC2: {
    what: 'A share is rounded to the nearest cent, not up.',
    fix: { file: 'public/bill.js', from: 'Math.round(total / people)', to: 'Math.ceil(total / people)' },
  },
  AC4: {
    what: 'The stylesheet is never linked.',
    fix: { file: 'public/index.html', from: '</title>', to: '</title>\n    <link rel="stylesheet" href="style.css">' },
  },
  AC6: {
    what: 'Clear resets the inputs, but the old results stay.',
    fix: { file: 'public/app.js', from: "$('bill').focus();", to: "$('bill').focus();\n  render();" },
  },
};

const field = (page, label) => page.getByLabel(label, { exact: true });

export const probes = {
  async AC1({ page, expect }) {
    await field(page, 'Bill').fill('80');
    await expect(page.locator('output')).toHaveText(['$12.00', '$92.00', '$92.00']);
    await field(page, 'Bill').fill('10.05');
    await field(page, 'Tip').selectOption('10%');
    await expect(page.locator('output')).toHaveText(['$1.01', '$11.06', '$11.06']);
  },
  async AC2({ page, expect }) {
    await field(page, 'Bill').fill('100');
    await field(page, 'People').fill('3');
    await expect(field(page, 'Each pays')).toHaveText('$38.34');
  },
  async AC3({ page, expect }) {
    for (const bill of ['-1', '12abc', '1.234', '.']) {
      await field(page, 'Bill').fill(bill);
      await expect(page.getByRole('alert')).toHaveText('Enter a valid amount');
      await expect(page.locator('output')).toHaveText(['-', '-', '-']);
      await field(page, 'Bill').fill('1.2');
      await expect(page.getByRole('alert')).toBeHidden();
    }
  },
  async AC4({ page }) {
    const [size, weight] = await field(page, 'Each pays').evaluate((node) => {
      const { fontSize, fontWeight } = getComputedStyle(node);
      return [parseFloat(fontSize), Number(fontWeight)];
    });
    assert.ok(size >= 32 && weight >= 700);
  },
  async AC5({ page, url, expect }) {
    await field(page, 'Tip').selectOption('20%');
    const tab = await page.context().newPage();
    await tab.goto(url);
    await field(tab, 'Bill').fill('10');
    await expect(field(tab, 'Tip amount')).toHaveText('$2.00');
  },
  async AC6({ page, expect }) {
    await field(page, 'Bill').fill('80');
    await field(page, 'People').fill('4');
    await field(page, 'Tip').selectOption('18%');
    await page.getByRole('button', { name: 'Clear' }).click();
    await expect(field(page, 'Bill')).toHaveValue('');
    await expect(field(page, 'People')).toHaveValue('1');
    await expect(field(page, 'Tip')).toHaveValue('18');
    await expect(page.locator('output')).toHaveText(['$0.00', '$0.00', '$0.00']);
  },
};
