// What an examiner is told about `vralphy serve` and `vralphy browse`.

const SERVE = `Never start a server yourself. \`vralphy serve --start 'npm start' -- node check.mjs\` starts it with \
$PORT set, waits, runs your command with $URL, and stops it. Point its storage at $VRALPHY_EXAM_DATA, inside the quotes. \
Serve twice to test a restart. Repeat --start for more servers; give --url for each fixed port, the page's last.`;

const BROWSE = `For a page, \`vralphy browse --start 'npm start' "$VRALPHY_EXAM_DIR/add.mjs"\` (or \`--static FOLDER\`) \
opens it in a real browser and takes a final screenshot. Do not import Playwright:

\`\`\`js
export default async ({ page, expect, restart }) => {
  await page.getByLabel('Title').fill('Milk');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('listitem')).toHaveText(['Milk']);
  await restart(); // restarts the server, and reloads
  await expect(page.getByText('Milk')).toBeVisible();
};
\`\`\`

\`page\` is Playwright's. \`expect\` waits, takes only a locator or page, and has \`.not\`, \
toBeVisible/Hidden/Checked/Enabled/Disabled/Focused, toContainText and \
toHaveText/Count/Value/Attribute/CSS/URL/Title. You also get \`url\`, Node's \`assert\`, \`eventually(fn)\`, \
\`screenshot(name)\` and \`newPage()\` (another visitor).`;

const NO_BROWSER = `This machine has no browser, so \`vralphy browse\` cannot run. Unless the project has working \
browser tooling of its own, mark as \`look\` each criterion that can only be judged on a rendered page. Do not search \
HTML or CSS text in its place.`;

export function scenarioToolInstructions(hasBrowser: boolean): string {
  return `${SERVE}\n\n${hasBrowser ? BROWSE : NO_BROWSER}`;
}
