export const kind = 'browser';
export const serve = ['--start', 'DATA_DIR=$VRALPHY_EXAM_DATA node server.js'];

export const faults = {
  AC2: {
    what: 'A note is put into the page as HTML, so tags and entities vanish.',
    fix: { file: 'public/app.js', from: 'text.innerHTML', to: 'text.textContent' },
  },
  AC3: {
    what: 'The page posts a pin to a path that the API does not have.',
    fix: { file: 'public/app.js', from: '/api/note/', to: '/api/notes/' },
  },
  AC6: {
    what: 'During a search, the status line counts only the matches.',
    fix: { file: 'public/app.js', from: 'countText(shown.length)', to: 'countText(notes.length)' },
  },
};

const texts = (page) => page.locator('li > span');
const press = (page, note, name) => page.locator('li', { hasText: note }).getByRole('button', { name }).click();

async function add(page, ...notes) {
  for (const note of notes) {
    await page.getByLabel('New note').fill(note);
    await page.keyboard.press('Enter');
  }
}

export const probes = {
  async AC1({ page, expect }) {
    await add(page, 'one', '', '   ');
    await page.getByLabel('New note').fill('two');
    await page.getByRole('button', { name: 'Add' }).click();
    await expect(texts(page)).toHaveText(['two', 'one']);
    await expect(page.getByLabel('New note')).toHaveValue('');
  },
  async AC2({ page, expect }) {
    await add(page, 'List<String> &amp; <b>x</b>');
    await expect(texts(page)).toHaveText(['List<String> &amp; <b>x</b>']);
  },
  async AC3({ page, expect }) {
    await add(page, 'one', 'two');
    await press(page, 'one', 'Pin');
    await expect(texts(page)).toHaveText(['one', 'two']);
    await press(page, 'one', 'Unpin');
    await expect(texts(page)).toHaveText(['two', 'one']);
  },
  async AC4({ page, expect }) {
    await add(page, 'Buy Milk', 'tea (green)', 'milky way');
    for (const [query, found] of [
      ['MILK', ['milky way', 'Buy Milk']],
      ['(', ['tea (green)']],
      ['.', []],
    ]) {
      await page.getByLabel('Search').fill(query);
      await expect(texts(page)).toHaveText(found);
    }
    await page.getByLabel('Search').fill('');
    await expect(texts(page)).toHaveCount(3);
  },
  async AC5({ page, expect, newPage }) {
    await add(page, 'one', 'two', 'three');
    await expect(texts(page)).toHaveCount(3);
    await page.getByLabel('Search').fill('one');
    await press(page, 'one', 'Delete');
    await expect(texts(page)).toHaveCount(0);
    await expect(texts(await newPage())).toHaveText(['three', 'two']);
  },
  async AC6({ page, expect }) {
    await expect(page.getByRole('status')).toHaveText('No notes');
    await add(page, 'one', 'two');
    await expect(page.getByRole('status')).toHaveText('2 notes');
    await page.getByLabel('Search').fill('one');
    await expect(texts(page)).toHaveCount(1);
    await expect(page.getByRole('status')).toHaveText('2 notes');
  },
  async AC7({ page, expect, restart }) {
    await add(page, 'one', 'two', 'three');
    await expect(texts(page)).toHaveCount(3);
    await press(page, 'two', 'Delete');
    await expect(texts(page)).toHaveCount(2);
    await restart();
    await add(page, 'four');
    await expect(texts(page)).toHaveText(['four', 'three', 'one']);
  },
};
