// The page as its user sees it. Every step is remembered, so a failure says what was done.
export function open(page, expect) {
  const steps = ['open the page'];
  const field = (label) => page.getByLabel(label, { exact: true });
  const alert = page.getByRole('alert').filter({ hasText: 'Enter a valid amount' });
  const check = async (wanted, assertion) => {
    try {
      await assertion();
    } catch (error) {
      throw new Error(`Did: ${steps.join('; ')}\nExpected: ${wanted}\nCame: ${error.message}`);
    }
  };
  const act = (step, action) => {
    steps.push(step);
    return action();
  };
  const reads = (label, text) =>
    check(`${label} reads ${text}`, () => expect(field(label)).toHaveText(text));
  return {
    field,
    reads,
    bill: (text) => act(`set Bill to "${text}"`, () => field('Bill').fill(text)),
    key: (key) => act(`press ${key} in Bill`, () => field('Bill').press(key)),
    tip: (label) => act(`choose ${label}`, () => field('Tip').selectOption({ label })),
    people: (count) => act(`set People to "${count}"`, () => field('People').fill(`${count}`)),
    clear: () => act('click Clear', () => page.getByRole('button', { name: 'Clear' }).click()),
    reload: () => act('reload', () => page.reload()),
    holds: (label, value) =>
      check(`${label} holds "${value}"`, () => expect(field(label)).toHaveValue(value)),
    tipIs: (label) =>
      check(`${label} is selected`, () =>
        expect(field('Tip').locator('option:checked')).toHaveText(label)),
    alerts: () => check('the alert "Enter a valid amount"', () => expect(alert).toBeVisible()),
    noAlert: () => check('no alert', () => expect(alert).toBeHidden()),
    async allRead(text) {
      for (const label of ['Tip amount', 'Total', 'Each pays']) await reads(label, text);
    },
    async sums(tipAmount, total) {
      await reads('Tip amount', tipAmount);
      await reads('Total', total);
    },
  };
}
