// What a user does and sees on the board. Only the page is used: the API is private.
const show = JSON.stringify;

export function board({ page, eventually }) {
  const items = page.getByRole('listitem');
  const field = page.getByLabel('New note');
  const button = (scope, name) => scope.getByRole('button', { name, exact: true });
  const item = (text) => items.filter({ hasText: text });

  // Each listed note as it is rendered, without the labels of its buttons.
  const notes = () =>
    items.evaluateAll((all) =>
      all.map((li) =>
        [...li.querySelectorAll('button')].reduceRight((text, { innerText: label }) => {
          const at = text.lastIndexOf(label);
          return text.slice(0, at) + text.slice(at + label.length);
        }, li.innerText).replace(/^\n+|\n+$/g, ''),
      ),
    );

  // Waits until ok(read()) holds, or says what was done, what was expected and what came.
  async function check(done, expected, read, ok) {
    let got;
    try {
      await eventually(async () => {
        got = await read();
        if (!ok(got)) throw new Error('not yet');
      });
    } catch (error) {
      throw new Error(`${done}: expected ${expected}, got ${show(got) ?? error.message}`);
    }
  }

  async function submit(text, how = 'button') {
    await field.fill(text);
    await (how === 'Enter' ? field.press('Enter') : button(page, 'Add').click());
  }

  // Presses Pin or Unpin. The message is the same in every scenario that needs it.
  async function toggle(text, from, to) {
    await button(item(text), from).click();
    const labels = () => item(text).getByRole('button').allInnerTexts();
    await check(`Pressed "${from}" on a note`, `its button to become "${to}"`, labels,
      (got) => got.includes(to) && !got.includes(from));
  }

  return {
    items, field, button, item, notes, check, submit,
    pin: (text) => toggle(text, 'Pin', 'Unpin'),
    unpin: (text) => toggle(text, 'Unpin', 'Pin'),
    async add(...texts) {
      for (const text of texts) {
        const before = await items.count();
        await submit(text);
        await check(`Added ${show(text)}`, `${before + 1} listed`, notes, (got) => got.length === before + 1);
      }
    },
    remove: (text, nth = 0) => button(item(text).nth(nth), 'Delete').click(),
    async search(text) {
      await page.getByLabel('Search').fill('');
      await page.getByLabel('Search').pressSequentially(text);
    },
    lists: (done, texts) =>
      check(done, `the list ${show(texts)}`, notes,
        (got) => got.length === texts.length && texts.every((text, i) => got[i].includes(text))),
    says: (done, text) =>
      check(done, `the status ${show(text)}`, () => page.getByRole('status').innerText(), (got) => got.trim() === text),
    // One of the list's notes is rendered as exactly this text, spaces included.
    showsExactly: (done, text) =>
      check(done, `a note shown as exactly ${show(text)}`, notes, (got) => got.some((note) => note.split('\n').includes(text))),
  };
}

// The board as somebody else sees it on loading the page now.
export async function visitor(context) {
  const page = await context.newPage();
  await page.goto(context.url);
  return board({ ...context, page });
}
