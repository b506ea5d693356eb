// The board as a visitor uses it. A failure tells the steps taken, what was expected and what came.
export function board({ page, eventually, restart }, steps = [], who = '') {
  const show = JSON.stringify;
  const field = page.getByLabel('New note');
  const rows = page.getByRole('listitem').filter({ visible: true });
  const button = (row, name) => row.getByRole('button', { name, exact: true });
  const did = (step) => steps.push(who + step);

  async function check(what, expected, read, ok = (got) => show(got) === show(expected)) {
    let got;
    try {
      await eventually(async () => {
        got = await read();
        if (!ok(got)) throw new Error('not yet');
      });
    } catch (error) {
      const came = got === undefined ? error.message : show(got);
      throw new Error(`Did: ${steps.join('; ')}\nExpected ${who}${what}: ${show(expected)}\nGot: ${came}`);
    }
  }

  const self = {
    // Types a note and sends it, with 'Enter' or 'Add'.
    async submit(text, how = 'Enter') {
      did(`add ${show(text)} with ${how}`);
      await field.fill(text);
      await (how === 'Enter' ? field.press('Enter') : button(page, 'Add').click());
    },
    // Adds notes, oldest first, and waits for each to be listed.
    async add(...texts) {
      for (const text of texts) {
        const before = await rows.count();
        await self.submit(text);
        await check('number of listed notes', before + 1, () => rows.count());
        await self.fieldIsEmpty();
      }
    },
    async click(name, text, nth = 0) {
      did(`click ${name} on ${show(text)}${nth ? ` (match ${nth + 1})` : ''}`);
      const target = button(rows.filter({ hasText: text }).nth(nth), name);
      await check(`"${name}" buttons on that note`, 1, () => target.count());
      await target.click();
    },
    async search(text) {
      did(text ? `search ${show(text)}` : 'empty the search');
      await page.getByLabel('Search').fill('');
      await page.getByLabel('Search').pressSequentially(text);
    },
    async reload() {
      did('reload');
      await page.reload();
    },
    async restart() {
      did('restart the server');
      await restart();
    },
    // Opens the board as a second visitor.
    async colleague(newPage) {
      const other = await newPage();
      await other.goto(page.url());
      did('a colleague opens the page');
      return board({ page: other, eventually }, steps, 'colleague: ');
    },
    texts: () => rows.allInnerTexts(),
    // The list has just these notes, top first, each rendered character for character.
    lists: (...texts) =>
      check('list (buttons aside)', texts, self.texts, (got) => got.length === texts.length && texts.every((text, i) => got[i].includes(text))),
    // The pin button of each note, top first.
    pinButtons: (...names) =>
      check('pin buttons', names, async () => (await rows.getByRole('button', { name: /^(Pin|Unpin)$/ }).allTextContents()).map((name) => name.trim())),
    status: (text) => check('status line', text, async () => (await page.getByRole('status').innerText()).trim()),
    fieldIsEmpty: () => check('"New note" field', '', () => field.inputValue()),
  };
  return self;
}
