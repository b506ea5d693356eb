import { describe, expect, test } from 'vitest';
import { planOf, project } from '../support/project.js';

const HEAD = "import assert from 'node:assert';\nimport { test } from 'node:test';\n";
const PRICE = `export const discount = (cents, percent) => Math.round((cents * (100 - percent)) / 100);
export function format(cents) { return \`$\${cents}\`; }
`;
const suite = (body) => `${HEAD}import { discount } from './price.mjs';\ntest('discounts', async () => { ${body} });\n`;
const REAL = 'assert.equal(discount(999, 15), 849);';
const SOUND = { 'price.mjs': PRICE, 'price.test.mjs': suite(REAL) };
const SPEC = { 'specs/price.md': '# Price\n\n- AC1: 15% off 999 cents leaves 849.\n' };
const TASK = 'Discount\n  - spec: specs/price.md#AC1\n  - check: node --test price.test.mjs';

function writes(a, work) {
  if (a.role === 'exam') return 'No exam.';
  if (a.role === 'review') return '{"verdict": "accept", "reason": "Fine."}';
  for (const [path, text] of Object.entries(work[a.task])) a.write(path, text);
  return a.tick();
}

const building = (work, more = {}) =>
  project({
    files: SPEC,
    plan: planOf(TASK),
    agent: writes,
    data: work,
    ...more,
  });
const calls = (p) => p.calls().filter(({ role }) => role !== 'exam');
const challenges = async (p) => (await p.journal()).filter(({ type }) => type === 'challenged');
const proofs = (p) =>
  p.git('log', '--reverse', '--format=%(trailers:key=Vralphy-Proof,valueonly)').split('\n').filter(Boolean);

describe('the challenge', () => {
  test('a test that needs the work makes its task tested, and a function that none needs is listed', async () => {
    const p = building({ T1: SOUND });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).toMatch(/tested +T1 without the work, these fail: discounts; no test depends on format/);
    expect(calls(p).map(({ role }) => role)).toEqual(['build']);
    expect(proofs(p)).toEqual(['challenged']);
    expect(p.read('price.mjs')).toBe(PRICE);
    const untested = [{ path: 'price.mjs', name: 'format' }];
    expect(await challenges(p)).toMatchObject([{ taskId: 'T1', verdict: 'tested', untested, runs: 3 }]);
    const report = await p.json('report');
    expect(report.tasks).toMatchObject([{ proof: 'challenged', challenge: { untested } }]);
    expect(report.specs[0].criteria).toMatchObject([{ status: 'tested' }]);
    expect((await p.run('report')).stdout).toContain('No test depends on format (price.mjs)');
  });

  test('a hollow test goes to the reviewer, and its task is only built; a refactor and a test of old code need no review', async () => {
    const p = building(
      {
        T1: { 'price.mjs': PRICE, 'price.test.mjs': suite("assert.equal(typeof discount, 'function');") },
        T2: { 'real.test.mjs': suite(REAL) },
        T3: { 'price.mjs': PRICE.replace('100 - percent', '-percent + 100') },
      },
      { plan: planOf(TASK, 'Test it', 'Tidy\n  - check: node --test real.test.mjs') },
    );
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).toMatch(/flagged +T1 the new tests in price.test.mjs pass without the work/);
    expect(calls(p).map(({ role, task }) => `${role} ${task}`)).toEqual([
      'build T1',
      'review T1',
      'build T2',
      'build T3',
    ]);
    expect(p.calls()[1].brief).toContain('The new tests do not need the work.');
    expect((await challenges(p)).map(({ verdict }) => verdict)).toEqual(['hollow', 'unjudged', 'unjudged']);
    expect(proofs(p)).toEqual([]);
    expect((await p.json('report')).specs[0].criteria).toMatchObject([{ status: 'built' }]);
  });

  test('in place, nothing is taken away', async () => {
    const p = building({ T1: SOUND });
    expect((await p.run('build --in-place')).code).toBe(0);
    expect(await challenges(p)).toMatchObject([{ verdict: 'unjudged', runs: 0 }]);
    expect(proofs(p)).toEqual([]);
  });

  test('a build made without the work is gone afterwards, though set-up made its folder', async () => {
    const fromBuild = suite(REAL).replace('./price.mjs', './dist/price.mjs');
    const build = 'mkdir -p dist && cp -u *.mjs dist && rm -f dist/*.test.mjs';
    const p = building(
      { T1: { ...SOUND, 'price.test.mjs': fromBuild }, T2: { 'notes.txt': 'a' } },
      {
        files: {
          ...SPEC,
          '.gitignore': 'dist\n',
          'main.mjs': '',
          'package.json': JSON.stringify({ scripts: { build } }),
        },
        config: { setup: ['mkdir -p dist'], checks: ['npm run build', 'node --test'] },
        plan: planOf('Discount', 'Notes\n  - check: node --test price.test.mjs'),
      },
    );
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).not.toContain('rejected');
    expect((await challenges(p)).map(({ verdict }) => verdict)).toEqual(['tested', 'unjudged']);
  });

  test('a kill while the work is away loses none of it', async () => {
    const waits = `if (discount(999, 15) === 0 && process.env.PAUSE) {
      (await import('node:fs')).writeFileSync(process.env.PAUSE, ''); await new Promise(() => setInterval(() => {}, 1000)); }`;
    const p = building({ T1: { ...SOUND, 'price.test.mjs': suite(waits + REAL) } }, { config: { sandbox: 'off' } });
    const first = p.run('build', { env: { PAUSE: `${p.env.FAKE_ENGINE_DIR}/signal-away` } });
    await p.waitFor('away');
    first.child.kill('SIGKILL');
    await first;
    p.agent((a) => a.task && a.tick());
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(p.read('price.mjs')).toBe(PRICE);
    expect(proofs(p)).toEqual(['challenged']);
  });

  test('work that is checked again on a new commit is not challenged again', async () => {
    const waits = `const fs = await import('node:fs'); const at = process.env.FAKE_ENGINE_DIR;
      if (discount(999, 15) === 0) fs.writeFileSync(at + '/signal-away', '');
      while (discount(999, 15) === 0 && !fs.existsSync(at + '/signal-go')) await new Promise((done) => setTimeout(done, 20));`;
    const p = building({ T1: { ...SOUND, 'price.test.mjs': suite(waits + REAL) } }, { config: { sandbox: 'off' } });
    const running = p.run('build');
    await p.waitFor('away');
    p.commit({ 'mine.txt': 'mine' });
    p.signal('go');
    expect((await running).code).toBe(0);
    const journal = await p.journal();
    expect(journal.filter(({ type, name }) => type === 'check-finished' && name.includes('price'))).toHaveLength(2);
    expect(await challenges(p)).toHaveLength(1);
    expect(proofs(p)).toEqual(['challenged']);
  });
});
