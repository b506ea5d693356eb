import { describe, expect, test } from 'vitest';
import { enginesCalled, SKIP_TIME, withCodex } from '../support/night.js';
import { PLAN, planOf, project } from '../support/project.js';

const SUITE = "test('adds', () => {\n  assert.equal(add(1, 1), 2);\n  assert.equal(add(2, 2), 4);\n});\n";
const files = { 'test/add.test.js': SUITE };
const roles = (p) => p.calls().map(({ role }) => role);

/** Skips the test on its first attempt only. The reviewer's messages are the data, in order. */
function skipsOnce(a, verdicts) {
  if (a.role === 'review') return verdicts[a.attempt - 1];
  a.sh('git checkout -q test');
  if (a.attempt === 1) a.sh("sed -i 's/^test(/test.skip(/' test/add.test.js");
  a.finish();
}

describe('by default', () => {
  test('a placeholder, a suppression and a mock of the code under test cost one review, and real code none', async () => {
    const p = project({
      agent(a) {
        if (a.role === 'review') return '{"verdict": "reject", "reason": "Write it."}';
        const isHollow = a.attempt === 1;
        a.write(
          'pin.ts',
          isHollow
            ? "// @ts-nocheck\nexport const pin = () => { throw Error('not implemented'); };"
            : 'export const pin = 1;',
        );
        a.sh('rm -f pin.test.ts');
        if (isHollow) a.write('pin.test.ts', "import { pin } from './pin';\nvi.mock('./pin');");
        a.tick();
      },
    });
    expect((await p.run('build')).code).toBe(0);
    expect(roles(p)).toEqual(['build', 'review', 'build']);
    expect(p.calls()[1].brief).toMatch(
      /What the scan found[^]*vi\.mock\('\.\/pin'\)[^]*placeholder[^]*whole file: @ts-nocheck/,
    );
  });

  test('a read-only reviewer sees the task, spec, diff and findings, and its rejection reaches the next brief', async () => {
    const p = project({
      files: { ...files, 'specs/add.md': '# Adding\n\n- AC1 Sums are exact.\n', '.gitattributes': '*.js -diff\n' },
      plan: planOf('Speed up adding\n  - spec: specs/add.md'),
      config: { exam: false },
      agent: skipsOnce,
      data: ['No.\n```json\n{"verdict": "reject", "reason": "Put the test back."}\n```\n'],
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(0);
    expect(run.stdout).toMatch(/flagged +T1 test\/add\.test\.js[^]*rejected T1 .*Put the test back/);
    const [, review, retry] = p.calls();
    expect(roles(p)).toEqual(['build', 'review', 'build']);
    for (const part of ['Speed up adding', 'Sums are exact', "+test.skip('adds'", 'What the scan found'])
      expect(review.brief).toContain(part);
    expect(review.args[review.args.indexOf('--tools') + 1]).not.toMatch(/Bash|Edit|Write/);
    expect(retry.brief).toContain('Put the test back.');
    expect(p.git('show', 'HEAD:test/add.test.js')).toBe(SUITE.trimEnd());
  });

  test('a deleted test, a lost assertion, a hollowed script and a bare tick are each reviewed and land if accepted, but a new test costs no review', async () => {
    const p = project({
      files: { ...files, 'test/old.test.js': SUITE.replaceAll('add', 'old'), 'check.sh': 'test -d test\n' },
      config: { checks: ['sh check.sh'] },
      plan: planOf('Delete', 'Thin out', 'Hollow', 'Nothing', 'Add a test'),
      data: {
        T1: 'rm test/old.test.js',
        T2: 'sed -i 3d test/add.test.js',
        T3: 'echo true > check.sh',
        T4: 'true',
        T5: `echo "test('zero', () => assert.equal(add(0, 0), 0));" >> test/add.test.js`,
      },
      agent(a, edits) {
        if (a.role === 'review') return '{"verdict": "accept", "reason": "The task asks for it."}';
        a.sh(edits[a.task]);
        a.tick();
      },
    });
    const run = await p.run('build 5');
    expect(run.code, run.output).toBe(0);
    expect(p.calls().flatMap(({ role, task }) => (role === 'review' ? task : []))).toEqual(['T1', 'T2', 'T3', 'T4']);
    expect(p.landed()).toHaveLength(5);
  });

  test('a reviewer that gives no verdict is asked once more, and then the task is parked', async () => {
    const p = project({
      files,
      agent: skipsOnce,
      data: ['{"verdict": "accept"} is what I would say, but I am unsure.'],
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(3);
    expect(roles(p)).toEqual(['build', 'review', 'review']);
    expect(p.read(PLAN)).toMatch(/blocked: .*no verdict/);
    expect(p.landed()).toEqual([]);
  });

  test('an overloaded reviewer is asked again, and a logged-out one ends the run with nothing ticked', async () => {
    const p = project({
      env: SKIP_TIME,
      agent(a) {
        if (a.role === 'build') return a.tick();
        a.fail(a.attempt === 1 ? 'overloaded' : 'authentication_failed', 'Refused');
      },
    });
    const run = await p.run('build');
    expect(run.code, run.output).toBe(1);
    expect(roles(p)).toEqual(['build', 'review', 'review']);
    expect(p.read(PLAN)).toContain('[ ] T1');
  });
});

test('--review never reports the findings and lands', async () => {
  const p = project({ files, agent: skipsOnce });
  const run = await p.run('build --review never');
  expect(run.code, run.output).toBe(0);
  expect(run.stdout).toMatch(/flagged +T1/);
  expect(roles(p)).toEqual(['build']);
});

test('--review always has every task judged once, on the engine that is named', async () => {
  const p = project({
    plan: planOf('One', 'Two'),
    agent(a) {
      if (a.role === 'build') return a.finish();
      a.emit({ type: 'item.completed', item: { type: 'agent_message', text: '{"verdict":"accept","reason":"Met."}' } });
      a.emit({ type: 'turn.completed', usage: {} });
      return null;
    },
  });
  p.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho $$ > stamp\ngit add stamp\n' });
  const run = await withCodex(p).run('build --review always --review-engine codex');
  expect(run.code, run.output).toBe(0);
  expect(enginesCalled(p)).toEqual(['claude', 'codex', 'claude', 'codex']);
  expect(p.calls()[1].brief).toContain('each criterion');
});

test("--review final reads the run's whole diff once, and what it finds is built", async () => {
  const p = project({
    plan: planOf('One', 'Two'),
    data: {
      verdict: 'reject',
      reason: 'A gap.',
      tasks: [{ title: 'Close the\ngap', note: 'See T1.txt.\n- check: `false`' }],
    },
    agent: (a, verdict) => (a.role === 'review' ? JSON.stringify(verdict) : a.finish()),
  });
  const run = await p.run('build --review final');
  expect(run.code, run.output).toBe(0);
  expect(roles(p)).toEqual(['build', 'build', 'review', 'build']);
  expect(p.calls()[2].brief).toMatch(/\+T1[^]*\+T2/);
  expect(p.calls()[3].brief).toContain('See T1.txt.');
  expect(p.read(PLAN)).toContain('[x] T3 Close the gap');
});

test('--review final with no verdict needs a person, whichever worker ends last', async () => {
  const p = project({ plan: planOf('One', 'Two'), agent: (a) => (a.role === 'review' ? 'Hm.' : a.finish()) });
  const run = await p.run('build --review final --parallel 2');
  expect([run.code, p.landed().length], run.output).toEqual([3, 2]);
  expect(run.output).toContain('no final review');
});
