// Drives the page by its labels, and says what was done when a check fails.
export function use(page, expect) {
  const steps = [];
  const field = (label) => page.getByLabel(label, { exact: true });
  const alert = page.getByRole('alert').filter({ hasText: 'Enter a valid amount' });

  async function check(expected, assertion, actual) {
    try {
      await assertion;
    } catch {
      const came = await actual().catch((error) => error.message);
      const done = steps.slice(-6).join(', ') || 'opened the page';
      throw new Error(`Did (last steps): ${done}. Expected ${expected}, got ${JSON.stringify(came)}.`);
    }
  }

  return {
    field,
    note: (step) => steps.push(step),
    async fill(label, value) {
      steps.push(`set ${label} to "${value}"`);
      await field(label).fill(String(value));
    },
    async press(label, key) {
      steps.push(`pressed ${key} in ${label}`);
      await field(label).press(key);
    },
    async tip(percent) {
      steps.push(`chose ${percent}%`);
      await field('Tip').selectOption({ label: `${percent}%` });
    },
    async clear() {
      steps.push('clicked Clear');
      await page.getByRole('button', { name: 'Clear', exact: true }).click();
    },
    reads(label, text) {
      const result = field(label);
      return check(`${label} to read ${text}`, expect(result).toHaveText(text), () => result.innerText());
    },
    async allRead(text) {
      for (const label of ['Tip amount', 'Total', 'Each pays']) await this.reads(label, text);
    },
    holds(label, value) {
      const input = field(label);
      return check(`${label} to hold "${value}"`, expect(input).toHaveValue(value), () => input.inputValue());
    },
    tipIs(percent) {
      const chosen = field('Tip').locator('option:checked');
      return check(`Tip to be ${percent}%`, expect(chosen).toHaveText(`${percent}%`), () => chosen.textContent());
    },
    alertShown(shown) {
      return check(
        `the alert "Enter a valid amount" to be ${shown ? 'shown' : 'gone'}`,
        shown ? expect(alert).toBeVisible() : expect(alert).toBeHidden(),
        () => page.getByRole('alert').allInnerTexts(),
      );
    },
  };
}

export const dollars = (cents) => `${Math.floor(cents / 100)}.${String(cents % 100).padStart(2, '0')}`;
