import { symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { reportMarkdown } from '../../src/features/report/markdown.ts';
import { verify } from '../../src/surfaces/library/index.ts';
import { CHROMIUM, launchChromium } from '../support/chromium.js';
import { dashboard } from '../support/dashboard.js';
import { connect } from '../support/mcp-client.js';
import { project } from '../support/project.js';

const MARKUP = '<img src=x onerror="document.title=1">';
/** One grey pixel. */
const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==';
const SPEC =
  '# Price\n\n- AC1: Half of 10 is 5.\n- AC2: Half of 9 rounds to 5.\n- AC3: The receipt looks calm.\n- AC4: It starts.\n';
const SCENARIO = `import { writeFileSync } from 'node:fs';
import { half } from '../../../price.mjs';
const got = half(Number(process.argv[2]));
console.log(\`half is \${got} in \${process.cwd()} ${MARKUP}\`);
writeFileSync(\`\${process.env.VRALPHY_EXAM_OUTPUT}/receipt.png\`, Buffer.from('${PNG}', 'base64'));
process.exitCode = got === 5 ? 0 : 1;
`;
const RUN = 'node .vralphy/exams/price/half.mjs';
const EXAM = `- AC1: \`${RUN} 10\`\n- AC2: \`${RUN} 9\`\n- AC3: look: Is it calm? ${MARKUP}\n- AC4: \`true\`\n`;

/** Code that no plan built, with a fault in AC2. */
function shop() {
  return project({
    plan: null,
    files: { 'specs/price.md': SPEC, 'price.mjs': 'export function half(cents) {\n  return cents / 2;\n}\n' },
    data: { EXAM, SCENARIO, PNG },
    async agent(a, { EXAM, SCENARIO, PNG }) {
      await a.waitFor('go');
      a.write(`${process.env.VRALPHY_EXAM_DIR}/exam.md`, EXAM);
      a.write(`${process.env.VRALPHY_EXAM_DIR}/half.mjs`, SCENARIO);
      a.write(`${process.env.VRALPHY_EXAM_OUTPUT}/ac3.png`, Buffer.from(PNG, 'base64'));
      return 'The exam is written.';
    },
  });
}

const FIX = { 'price.mjs': 'export function half(cents) {\n  return Math.round(cents / 2);\n}\n' };

test('MCP starts verify, and every view then has the scenarios, their output and their pictures', async () => {
  const p = shop();
  p.signal('go');
  const { client, call, json } = await connect({ cli: inject('cli'), cwd: p.root, env: p.env });
  onTestFinished(() => client.close());
  expect(await call('start_verify', { spec: '--push' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('no spec "--push"'),
  });
  const { run } = await json('start_verify', { spec: 'price' });
  await expect
    .poll(async () => (await json('events', { run, types: ['run-ended'], waitSeconds: 20 })).isOver)
    .toBe(true);

  const report = await p.json('report');
  expect(report.run).toMatchObject({ id: run, workflow: 'verify', state: 'needs-person' });
  expect(report.verdict).toMatch(/^1 criterion failing, 1 proven, 1 not proven, 1 to look at · 1 engine call/);
  expect([report.spent.verifying.spent.usd, report.spent.work.spent.usd]).toEqual([0.25, 0]);
  const failingFirst =
    /AC2.*Half of 9.*half\.mjs 9` failed.*half is 4\.5.*receipt\.png.*verify --no-ai.*AC3.*Is it calm.*ac3\.png/s;
  for (const view of ['report', 'status']) {
    const { stdout } = await p.run(view);
    expect(stdout, view).toMatch(failingFirst);
    expect(stdout, view).toContain('passes without the work too, so it proves nothing');
  }
  const shared = reportMarkdown(report, { forSharing: true });
  expect(shared).toMatch(/half is 4\.5 in \. <img.*Pictures, .*`receipt\.png`/s);
  expect(shared).not.toMatch(new RegExp(`${basename(p.base)}|worktrees|\\]\\(`));
  expect((await p.run('logs')).stdout).toContain('exam of specs/price.md by claude');
  expect(await json('status')).toMatchObject({
    criteria: { failing: 1, proven: 1 },
    run: { nextCommand: 'vralphy verify --no-ai' },
  });

  const { criteria } = await json('specs');
  expect(criteria.map(({ id }) => id)).toEqual(['AC2', 'AC1', 'AC3', 'AC4']);
  const [path] = criteria[0].scenarios[0].pictures;
  const { content } = await client.callTool({ name: 'picture', arguments: { path } });
  expect(content).toEqual([{ type: 'image', mimeType: 'image/png', data: PNG }]);

  const { ask } = await dashboard(p);
  const [outside, link, drawing] = [
    p.path('mine.png'),
    join(dirname(path), 'link.png'),
    join(dirname(path), 'drawing.png'),
  ];
  writeFileSync(outside, Buffer.from(PNG, 'base64'));
  symlinkSync(outside, link);
  writeFileSync(drawing, '<svg xmlns="http://www.w3.org/2000/svg"/>');
  const climbing = `${report.run.folder}/../../../../mine.png`;
  for (const refused of [outside, climbing, link, drawing, dirname(path), `${path}.gone`, p.lastRun().journal]) {
    expect((await ask(`/api/picture?path=${encodeURIComponent(refused)}`)).status, refused).toBe(400);
    expect((await call('picture', { path: refused })).isError, refused).toBe(true);
  }

  p.commit(FIX);
  const again = await json('start_verify', { ai: false });
  await expect
    .poll(async () => (await json('events', { run: again.run, types: ['run-ended'], waitSeconds: 20 })).isOver)
    .toBe(true);
  expect((await json('specs', { status: 'proven' })).total).toBe(2);
  expect(p.calls()).toHaveLength(1);
});

test.skipIf(!CHROMIUM)('the Specs view follows a run of verify, and the results of later ones', async () => {
  const p = shop();
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  const sees = (text, within = page) => within.getByText(text).first().waitFor();
  const { url } = await dashboard(p);
  await page.goto(String(url));

  const verifying = p.run('verify');
  await sees('Examining specs/price.md.');
  p.signal('go');
  const { code, stdout } = await verifying;
  expect(code, stdout).toBe(3);
  const rows = page.locator('.criterion');
  await sees(/half is 4\.5 .* <img src=x/, rows.first());
  await sees(`Is it calm? ${MARKUP}`);
  await sees('so it proves nothing');
  await sees('3 things need you');
  await sees('AC2 of specs/price.md', page.getByRole('region', { name: 'Does it need you?' }));
  const widths = () => page.locator('main img').evaluateAll((images) => images.map((image) => image.naturalWidth));
  await expect.poll(widths).toEqual([1, 1]);
  await rows.getByText(`${RUN} 10`).click();
  await sees('half is 5 in');
  await page.getByRole('button', { name: "Examiner's transcript" }).click();
  await sees('The exam is written.', page.getByRole('dialog'));
  await page.keyboard.press('Escape');
  const picture = (await p.json('status')).specs[0].criteria[2].look.pictures[0];
  expect((await fetch(new URL(`/api/picture?path=${encodeURIComponent(picture)}`, url))).status).toBe(401);

  // With the first run pinned, only the results themselves can tell the page to read the specs again.
  await page.goto(`${url.origin}/#run=${p.lastRun().id}&view=specs`);
  p.commit(FIX);
  await sees('on older code');
  expect(await verify({ cwd: p.root, env: p.env, ai: false }).result).toMatchObject({ exitCode: 0 });
  await sees('2 proven, 1 to look at');
  await page.setViewportSize({ width: 375, height: 700 });
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(375);
  expect(faults).toEqual([]);
});
