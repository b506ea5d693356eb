// What a user does and sees. Each action is logged, so a failure says what led to it.
export const scenario = (run) => async (tools) => {
  const { page, eventually } = tools;
  const done = [];
  const field = page.getByRole('textbox', { name: 'Item', exact: true });
  const rows = page.getByRole('listitem');
  const box = (name) => page.getByRole('checkbox', { name, exact: true });
  const row = (name) => rows.filter({ has: box(name) });
  const step = (text, action) => {
    done.push(text);
    return action();
  };
  const see = (what, expected, read) =>
    eventually(async () => {
      const [want, got] = [expected, await read()].map((value) => JSON.stringify(value));
      if (want !== got) throw new Error(`Expected ${what}: ${want}\nGot: ${got}`);
    });
  // The labels of the visible rows' checkboxes, in order.
  const names = (filter) =>
    rows
      .getByRole('checkbox', filter)
      .evaluateAll((boxes) =>
        boxes.map((b) => (b.getAttribute('aria-label') ?? b.labels[0]?.textContent ?? '').trim()),
      );
  const user = {
    async add(...items) {
      for (const item of items) {
        await step(`add ${JSON.stringify(item)}`, () => field.fill(item));
        await page.getByRole('button', { name: 'Add', exact: true }).click();
      }
    },
    // A click, because the row may vanish as soon as it is ticked.
    tick: (name) => step(`tick "${name}"`, () => box(name).click()),
    untick: (name) => step(`untick "${name}"`, () => box(name).click()),
    remove: (name) =>
      step(`remove "${name}"`, () => row(name).getByRole('button', { name: 'Remove' }).click()),
    hidePacked: () => step('tick "Hide packed"', () => box('Hide packed').check()),
    showPacked: () => step('leave "Hide packed" off', () => box('Hide packed').uncheck()),
    reload: () => step('reload', () => page.reload()),
    seeList: (...items) => see('the list', items, () => names({})),
    seeTicked: (...items) => see('the ticked items', items, () => names({ checked: true })),
    seeField: (text) => see('the "Item" field', text, () => field.inputValue()),
    seeStatus: (text) =>
      see('the status', text, async () => (await page.getByRole('status').innerText()).trim()),
    seeStruck: (name, struck) =>
      see(`"${name}" struck through`, struck, () =>
        row(name).getByText(name, { exact: true }).evaluate(isStruck),
      ),
  };
  try {
    await run(user);
  } catch (error) {
    throw new Error(`Did: ${done.join(', ') || 'open the page'}\n${error.message}`);
  }
};

// A line drawn by an ancestor reaches the text, unless a box on the way stops it.
function isStruck(element) {
  for (let e = element; e; e = e.parentElement) {
    const style = getComputedStyle(e);
    if (style.textDecorationLine.includes('line-through')) {
      return style.textDecorationColor !== 'rgba(0, 0, 0, 0)';
    }
    if (/^inline-/.test(style.display) || style.float !== 'none') return false;
    if (/absolute|fixed/.test(style.position)) return false;
  }
  return false;
}
