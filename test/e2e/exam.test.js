import { describe, expect, test } from 'vitest';
import {
  EXAM,
  EXAM_FILES,
  examOf,
  ONLY_THE_EXAMPLE,
  pricing,
  RIGHT,
  rolesOf,
  SPEC,
  scenario,
  script,
  statusesOf,
  TASK,
} from '../support/pricing.js';
import { PLAN, planOf } from '../support/project.js';

const PROVEN = { AC1: 'proven', AC2: 'proven' };
const NO_RANGE_ERROR = RIGHT.replace(/ {2}if .*\n/, '');
const expectCode = (run, code) => expect(run.code, run.output).toBe(code);

describe('a sound spec', () => {
  test('costs one call, once, and an edit one more', async () => {
    const p = pricing();
    expectCode(await p.run('build'), 0);
    expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam'], PROVEN]);
    expect(p.git('ls-files', '.vralphy/exams').split('\n')).toEqual(
      ['ac1.mjs', 'ac2.mjs', 'exam.md', 'examined.txt'].map((name) => `${EXAM}/${name}`),
    );
    expect(p.git('status', '--porcelain')).toBe('');

    p.write({
      'specs/price.md': SPEC.replaceAll('- AC', '* **AC')
        .replace(/(AC\d):/g, '$1**:')
        .replaceAll('\n', '\r\n'),
    });
    expectCode(await p.run('build'), 0);
    expect(rolesOf(p)).toHaveLength(2);

    p.write({ 'specs/price.md': SPEC.replace('Over 100%', 'More than 100%') });
    expect(await statusesOf(p)).toEqual({ AC1: 'proven', AC2: 'stale' });
    expect((await p.run('build --dry-run')).stdout).toContain('+- AC2: More than 100%');
    expectCode(await p.run('build'), 0);
    expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam', 'exam'], PROVEN]);
  });

  test('is not proven on code that no scenario has run on, and fails once that breaks it', async () => {
    const p = pricing();
    await p.run('build');
    p.commit({ 'src/price.mjs': NO_RANGE_ERROR });
    expect(await statusesOf(p)).toEqual({ AC1: 'built', AC2: 'built' });
    const run = await p.run('verify --no-ai');
    expectCode(run, 3);
    expect(run.output).toContain('Failing: specs/price.md AC2.');
    expect(await statusesOf(p)).toEqual({ AC1: 'proven', AC2: 'failing' });
    expectCode(await p.run('build'), 0);
    expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam', 'build'], PROVEN]);
  });

  test.each(['--in-place', '--parallel 2'])('is examined and repaired with %s', async (flags) => {
    const p = pricing({ builds: [NO_RANGE_ERROR, RIGHT] });
    const run = await p.run(`build ${flags}`);
    expectCode(run, 0);
    expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam', 'build'], PROVEN]);
    expect(run.output).not.toContain('warning');
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test('is not examined with --no-exam, and a count of attempts does not hold the exam back', async () => {
    const p = pricing({ plan: planOf(TASK, 'Other', 'Last') });
    await p.run('build 1 --no-exam');
    expect(rolesOf(p)).toEqual(['build']);
    expectCode(await p.run('build 1'), 0);
    expect([rolesOf(p).sort(), await statusesOf(p)]).toEqual([['build', 'build', 'exam'], PROVEN]);
  });

  test('is examined while another worker builds', async () => {
    const p = pricing({
      plan: planOf(TASK, 'Slow'),
      before: async (a) => {
        if (a.role === 'exam') a.signal('examining');
        if (a.task !== 'T2') return undefined;
        await a.waitFor('examining');
        a.finish();
        return 'feat: slow';
      },
    });
    expectCode(await p.run('build --parallel 2'), 0);
    expect([await p.states(), await statusesOf(p)]).toEqual([{ T1: 'done', T2: 'done' }, PROVEN]);
  });
});

test('the examiner gets no tests, notes, history or secrets, and only its exam is kept', async () => {
  const p = pricing({
    env: { DATABASE_URL: 'postgres://localhost/mine' },
    files: {
      'test/price.test.js': '// A test\n',
      '.gitignore': '.env\nscratch\n',
      '.vralphy/memories.md': '# Lessons\n',
    },
    before: (a) => {
      if (a.role === 'build') return a.write('scratch/notes.txt');
      const { PORT, DATABASE_URL = null, VRALPHY_EXAM_DIR, VRALPHY_EXAM_OUTPUT } = process.env;
      const files = a.fs
        .readdirSync('.', { recursive: true })
        .filter((path) => !path.startsWith('.git/') && a.fs.statSync(path).isFile());
      const seen = { files: files.sort(), log: a.sh('git log --all --format=%s'), hasPort: PORT > 0, DATABASE_URL };
      a.write(`${VRALPHY_EXAM_DIR}/seen.txt`, JSON.stringify(seen));
      for (const file of [`${VRALPHY_EXAM_DIR}/shot.png`, `${VRALPHY_EXAM_OUTPUT}/ac2.png`]) a.write(file, '\0PNG');
      for (const file of ['src/price.mjs', 'stray.txt', '.vralphy/exams/other/exam.md'])
        a.write(file, 'by the examiner');
      return undefined;
    },
    exam: { ...EXAM_FILES, 'exam.md': `${examOf('AC1')}- AC2: look: is the error clear?\n- AC9: \`false\`\n` },
  });
  p.write({ '.env': 'TOKEN=abcdefgh12345678\n' });
  const run = await p.run('build');
  expectCode(run, 0);
  expect(JSON.parse(p.read(`${EXAM}/seen.txt`))).toEqual({
    files: ['.gitignore', '.vralphy/config.json', 'T1.txt', 'specs/price.md', 'src/price.mjs'],
    log: 'The product\n',
    hasPort: true,
    DATABASE_URL: null,
  });
  expect(p.git('show', '--name-only', '--format=').split('\n')).toEqual(
    ['ac1.mjs', 'ac2.mjs', 'exam.md', 'examined.txt', 'seen.txt'].map((name) => `${EXAM}/${name}`),
  );
  expect(run.output).toContain('For you to look at: specs/price.md AC2.');
  const [first, second] = (await p.json('report')).specs[0].criteria;
  expect([first.status, second.status, second.look.note]).toEqual(['proven', 'look', 'is the error clear?']);
  expect(second.look.pictures.map((path) => path.split('/').at(-1))).toContain('ac2.png');
});

test('a scenario that passes without the work, or cannot run here, proves nothing', async () => {
  const p = pricing({
    exam: {
      'exam.md': `${examOf('AC1')}- AC2: \`echo It needs a printer.; exit 77\`\n`,
      'ac1.mjs': script("assert.equal(typeof discount, 'function');"),
    },
  });
  expectCode(await p.run('build'), 0);
  const [first, second] = (await p.json('report')).specs[0].criteria;
  expect([first.status, first.scenarios[0].failsWithoutWork]).toEqual(['built', false]);
  expect([second.status, second.look.note]).toEqual(['look', 'It needs a printer.']);
});

describe('a failing scenario', () => {
  test('becomes a task, which is dropped with no call if another has removed its cause', async () => {
    const p = pricing({ builds: [ONLY_THE_EXAMPLE, RIGHT] });
    const run = await p.run('build');
    expectCode(run, 0);
    expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam', 'build'], PROVEN]);
    expect(p.read(PLAN)).toContain(`- [x] T2 Fix what the exam found in price.md: AC1`);
    expect(p.read(PLAN)).toContain(`check: \`${scenario('AC1')}\``);
    expect(p.calls()[2].brief).toMatch(/200 == 100/);
    expect(run.output).toMatch(/T3 is no longer needed[^]*2 criteria proven/);
  });

  test.each([false, true])(
    'shares a task with those that fail alike, and no builder can change it (in place: %s)',
    async (inPlace) => {
      const p = pricing({
        builds: ['export const other = 1;\n'],
        before: (a) => {
          if (a.task === 'T2') a.write('.vralphy/exams/price/ac1.mjs', '');
        },
        config: { sandbox: 'off', inPlace },
      });
      const run = await p.run('build');
      expectCode(run, 3);
      expect(await p.states()).toEqual({ T1: 'done', T2: 'blocked' });
      expect(p.read(PLAN)).toContain('in price.md: AC1, AC2');
      expect(p.read(`${EXAM}/ac1.mjs`)).toBe(EXAM_FILES['ac1.mjs']);
      expect(await statusesOf(p)).toEqual({ AC1: 'failing', AC2: 'failing' });
    },
  );

  test.each([
    ['accept', 0, { T1: 'done' }, 'built'],
    ['reject', 0, { T1: 'done', T2: 'done' }, 'proven'],
    ['ask', 3, { T1: 'done', T2: 'blocked' }, 'failing'],
  ])('can be disputed: %s', async (verdict, code, states, AC2) => {
    const p = pricing({
      builds: [NO_RANGE_ERROR, RIGHT],
      data: { verdict },
      before: (a, data) => {
        if (a.role === 'review') return JSON.stringify({ verdict: data.verdict, reason: 'So says the spec.' });
        if (a.task !== 'T2' || a.attempt > 1) return undefined;
        a.note('dispute: 101% is fine');
        return 'Disputed.';
      },
    });
    const run = await p.run('build');
    expectCode(run, code);
    expect(run.output.includes('1 criterion failing')).toBe(verdict === 'ask');
    expect([await p.states(), await statusesOf(p)]).toEqual([states, { AC1: 'proven', AC2 }]);
    expect(p.calls()[3].brief).toMatch(/101% is fine[^]*assert\.throws/);
    expect(p.read(`${EXAM}/exam.md`).includes('- AC2: withdrawn:')).toBe(verdict === 'accept');
    expect(p.read(PLAN).includes('question: So says the spec.')).toBe(verdict === 'ask');
    expect(p.git('status', '--porcelain')).toBe('');
  });
});

describe("a finished task's check", () => {
  const plan = planOf('One\n  - spec: specs/price.md#AC1\n  - check: `test -f one`', 'Two\n  - check: `test -f two`');

  test('becomes a task when later work breaks it, for two rounds', async () => {
    const p = pricing({
      plan,
      config: { exam: false },
      before: (a) => {
        const [made, removed] = a.call % 2 ? ['one', 'two'] : ['two', 'one'];
        a.write(made);
        a.fs.rmSync(removed, { force: true });
        a.tick();
        return 'fix: swap';
      },
    });
    const run = await p.run('build');
    expectCode(run, 3);
    expect(p.landed()).toEqual(['T1', 'T2', 'T3', 'T4']);
    expect(run.output).toContain('Failing: specs/price.md AC1; the check of T1.');
    expect(await statusesOf(p)).toEqual({ AC1: 'failing', AC2: 'unplanned' });
  });

  test('is withdrawn when the reviewer agrees that it no longer applies', async () => {
    const p = pricing({
      plan,
      config: { exam: false },
      before: (a) => {
        if (a.role !== 'build') return undefined;
        if (a.task === 'T3') a.note('dispute: T2 renamed it');
        else a.sh(a.task === 'T1' ? 'touch one' : 'mv one two');
        if (a.task !== 'T3') a.tick();
        return 'feat: rename';
      },
    });
    expectCode(await p.run('build'), 0);
    expect(await p.states()).toEqual({ T1: 'done', T2: 'done' });
    expect(p.read(PLAN).match(/check: .*/g)).toEqual(['check: `test -f two`']);
  });
});

describe('the call', () => {
  test('that writes nothing usable leaves a warning, and a build does not pay for it again', async () => {
    const p = pricing({ exam: { 'exam.md': 'All looks good.\n' } });
    const run = await p.run('build');
    expectCode(run, 0);
    expect(run.output).toContain('specs/price.md has no new exam');
    await p.run('build');
    expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam'], { AC1: 'built', AC2: 'built' }]);
  });

  test('is made again after a kill, in a worktree that is whole', async () => {
    const p = pricing({
      plan: planOf(TASK, 'Other'),
      files: { 'test/price.test.js': '// A test\n' },
      before: (a) => (a.role === 'exam' && a.attempt === 1 ? (a.write('stray.txt'), a.hang()) : undefined),
    });
    const first = p.run('build');
    await p.waitFor('hanging');
    first.child.kill('SIGKILL');
    await first;
    expectCode(await p.run('build'), 0);
    expect([rolesOf(p).sort(), await statusesOf(p)]).toEqual([['build', 'build', 'exam', 'exam'], PROVEN]);
    expect(
      p
        .git('ls-files')
        .split('\n')
        .filter((path) => /stray|test/.test(path)),
    ).toEqual(['test/price.test.js']);
  });

  test('counts against the budget', async () => {
    const p = pricing();
    const run = await p.run('build --budget 0.25');
    expectCode(run, 3);
    expect(rolesOf(p)).toEqual(['build']);
  });
});

describe("the project's own checks", () => {
  test('are not broken by an exam, whose scripts still run as scenarios and as checks', async () => {
    const lint = '! ls .vralphy/exams/*/*.mjs 2>/dev/null';
    const p = pricing({
      builds: [NO_RANGE_ERROR, RIGHT],
      config: { checks: [lint] },
      before: (a) => {
        if (a.task === 'T2') a.fs.readFileSync('.vralphy/exams/price/ac2.mjs');
      },
    });
    expectCode(await p.run('build'), 0);
    expect([rolesOf(p), await statusesOf(p)]).toEqual([['build', 'exam', 'build'], PROVEN]);
    expect(p.git('ls-files', EXAM)).toMatch(/ac1\.mjs\.txt\n.*ac2\.mjs\.txt\n.*exam\.md\n/);
  });

  test('need not pass for verify, nor a hook accept its message', async () => {
    const p = pricing({ plan: null, files: { 'src/price.mjs': RIGHT, broken: 'red' } });
    p.write({ '.git/hooks/commit-msg': '#!/bin/sh\nexit 1\n' });
    expectCode(await p.run('verify'), 0);
    expect(p.read(`${EXAM}/ac1.mjs`)).toBe(EXAM_FILES['ac1.mjs']);
  });
});

describe('verify', () => {
  const written = (source, more) => pricing({ plan: null, config: null, files: { 'src/price.mjs': source, ...more } });

  test('examines code that has no plan, builds nothing, and runs in a clone with no engine', async () => {
    const p = written(NO_RANGE_ERROR);
    p.write({ 'src/price.mjs': RIGHT });
    expect((await p.run('verify --dry-run')).stdout).toContain('Write the exam for AC1, AC2.');
    expectCode(await p.run('verify price'), 3);
    expect([rolesOf(p), await statusesOf(p)]).toEqual([['exam'], { AC1: 'proven', AC2: 'failing' }]);
    expect(p.git('status', '--porcelain')).toBe(' M src/price.mjs');

    p.commit();
    p.git('clone', '--quiet', '.', '../clone');
    p.git('-C', '../clone', 'checkout', '--quiet', '--detach');
    const run = await p.run('verify --no-ai --engine codex', { cwd: `${p.base}/clone` });
    expectCode(run, 0);
    expect(run.output).toContain('Every criterion is proven.');
  });

  test('keeps an exam that git ignores out of the commits', async () => {
    const p = written(RIGHT, { '.gitignore': '.vralphy\n' });
    expectCode(await p.run('verify'), 0);
    expect([p.git('log', '--format=%s'), await statusesOf(p)]).toEqual(['By the user', PROVEN]);
  });

  test('names the line of an exam that it cannot read, and a spec that does not exist', async () => {
    const p = written(RIGHT, { [`${EXAM}/exam.md`]: `${examOf('AC1')}- AC2: node ac2.mjs\n` });
    const [unreadable, unknown] = [await p.run('verify'), await p.run('verify prize')];
    expect([unreadable.code, unknown.code, p.calls()]).toEqual([2, 2, []]);
    expect(unreadable.stderr).toContain(`${EXAM}/exam.md:2`);
    expect(unknown.stderr).toContain('The specs are: specs/price.md.');
  });
});
