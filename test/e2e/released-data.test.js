// Whatever a released version stored must open and resume. test/fixtures/released/README.md describes the recordings.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { connect } from '../support/mcp-client.js';
import { PLAN, project } from '../support/project.js';
import { filledIn, unpack } from '../support/recording.js';

const RELEASED = fileURLToPath(new URL('../fixtures/released', import.meta.url));
const VERSIONS = readdirSync(RELEASED).filter((name) => /^\d/.test(name));
/** These hold sentences that are composed when they are printed, and so may be reworded. */
const WORDING = new Set(['verdict', 'to']);

/** Finishes its task, and writes into it which partial work it found. As an examiner, it writes one scenario. */
function finishing(a) {
  if (a.role === 'exam') return a.write(`${process.env.VRALPHY_EXAM_DIR}/exam.md`, '- AC1: `test -f T1.txt`\n');
  const found = a.fs.readdirSync('.').filter((name) => name === `partial-${a.task}.txt`);
  a.write(`${a.task}.txt`, `found ${found.join() || 'nothing'}\n`);
  a.tick();
}

async function succeeds(p, args) {
  const result = await p.run(args);
  expect(result.code, result.output).toBe(0);
  return result.stdout;
}

const jsonLines = (text) => text.trim().split('\n').map(JSON.parse);
const committed = (p) => p.git('ls-tree', '--name-only', 'HEAD').split('\n');
const subjects = (p) => p.git('log', '--reverse', '--format=%s').split('\n');
const calledFor = (p) => p.calls().map(({ task, role }) => task ?? role);

/** Every task is ticked in the last commit, and has landed in these commits. */
async function expectFinished(p, landed, status = '') {
  expect(p.landed().sort()).toEqual(landed);
  expect(p.git('show', `HEAD:${PLAN}`)).not.toContain('[ ]');
  expect(p.git('status', '--porcelain')).toBe(status);
  expect(await p.json('status')).toMatchObject({ tasks: { open: 0, blocked: 0 }, run: { state: 'finished' } });
}

describe.each(VERSIONS)('what %s stored', (version) => {
  const read = (file) => readFileSync(join(RELEASED, version, file), 'utf8');
  const names = readdirSync(join(RELEASED, version)).flatMap((file) => /(.*)\.txt$/.exec(file)?.[1] ?? []);

  function opened(name, agent = finishing) {
    const p = project({ plan: null, config: null, git: false, agent });
    p.env.TMPDIR = join(p.base, 'tmp');
    mkdirSync(p.env.TMPDIR);
    unpack(read(`${name}.txt`), p.base, p.env);
    return p;
  }

  /** A later version may add fields, but must give these. */
  function answersOf(name, p) {
    const loosened = (key, value) => {
      // Only an exam proves a criterion now, and these versions had none.
      if (key === 'status' && value === 'proven') return 'built';
      return WORDING.has(key) && typeof value === 'string' ? expect.any(String) : value;
    };
    return JSON.parse(filledIn(read(`${name}.json`), p.base), loosened);
  }

  test.each(names)('%s reads as it did', async (name) => {
    const p = opened(name);
    for (const [command, answer] of Object.entries(answersOf(name, p))) {
      const [json, text] = await Promise.all([succeeds(p, `${command} --json`), succeeds(p, command)]);
      expect(command === 'logs' ? jsonLines(json) : JSON.parse(json), command).toMatchObject(answer);
      expect(text, command).not.toMatch(/^$|undefined|NaN|\[object/);
    }
    expect(p.calls()).toEqual([]);
  });

  test('a finished build gives its journal whole, and is served over MCP', async () => {
    const p = opened('finished-build');
    const { status, tasks, report } = answersOf('finished-build', p);
    const journal = jsonLines(readFileSync(join(report.run.folder, 'journal.jsonl'), 'utf8'));
    expect(jsonLines(await succeeds(p, `events ${report.run.id} --json`))).toMatchObject(journal);

    const server = await connect({ cli: inject('cli'), cwd: p.root, env: p.env });
    onTestFinished(() => server.client.close());
    expect(await server.json('status')).toMatchObject(status);
    expect((await server.json('tasks')).tasks).toMatchObject(tasks.tasks.map(({ id, state }) => ({ id, state })));
    expect((await server.call('report')).text).toMatch(/Red or blue\?[^]*Hash passwords/);
  });

  test('a finished build goes on with its parked and reverted tasks, its lessons and its decisions', async () => {
    const p = opened('finished-build');
    const { report } = answersOf('finished-build', p);
    expect(p.git('show', `${report.failures[0].ref}:broken`)).toBe('attempt 3');
    await succeeds(p, 'tasks retry T3');
    await succeeds(p, 'tasks answer T4 Blue');
    expect(await succeeds(p, 'tasks add Another')).toContain('T6');
    await succeeds(p, 'build');

    await expectFinished(p, ['T1', 'T2', 'T2', 'T3', 'T4', 'T5', 'T6']);
    expect(calledFor(p)).toEqual(['T2', 'T3', 'exam', 'T4', 'T5', 'T6']);
    const [redone, retried, , answered] = p.calls().map(({ brief }) => brief);
    expect(redone).toContain('Use the existing logger');
    expect(retried).toContain('Accounts need TZ=UTC');
    expect(answered).toContain('Blue');
    expect((await p.json(`review ${report.run.id}`)).tasks).toMatchObject([{ id: 'T1', decision: 'accepted' }]);
    expect((await p.json('report')).specs[0].criteria).toMatchObject([{ status: 'proven' }, { status: 'built' }]);

    await succeeds(p, 'review drop T1');
    expect([p.exists('T1.txt'), p.read(PLAN)]).toEqual([false, expect.stringContaining('[ ] T1')]);
  });

  test("a killed build goes on from its partial work and its failure, and restores the user's files", async () => {
    const p = opened('killed-build');
    await succeeds(p, 'build');

    await expectFinished(p, ['T1', 'T2', 'T3'], '?? notes.txt');
    expect(calledFor(p)).toEqual(['T2', 'T3']);
    expect(p.calls()[0].brief).toContain('The sum is wrong');
    expect(p.read('T2.txt')).toBe('found partial-T2.txt\n');
    expect(committed(p)).toEqual(['.gitignore', '.vralphy', PLAN, 'T1.txt', 'T2.txt', 'T3.txt', 'partial-T2.txt']);
    expect([p.read('notes.txt'), p.read('local.cfg')]).toEqual(['My notes\n', 'My settings\n']);
    expect(p.read(PLAN)).toContain('Halfway there');
    expect((await p.json('memory')).lessons).toMatchObject([{ content: 'Sums start at zero' }]);
  });

  test("a build that was killed in a check lands the staged work, and not the check's output", async () => {
    const p = opened('killed-in-check', (a) => a.tick());
    await succeeds(p, 'build');

    await expectFinished(p, ['T1'], '?? check.out');
    expect(committed(p)).toEqual(['.vralphy', PLAN, 'T1.txt']);
  });

  test.each([
    ['killed-parallel', 'build --parallel 2'],
    ['killed-parallel', 'build'],
    ['stopped-parallel', 'build --parallel 2'],
    ['stopped-parallel', 'build'],
  ])("%s hands each worker's partial work to `%s`", async (name, command) => {
    const p = opened(name);
    await succeeds(p, command);

    await expectFinished(p, ['T1', 'T2', 'T3']);
    expect(calledFor(p).sort()).toEqual(['T2', 'T3']);
    expect([p.read('T2.txt'), p.read('T3.txt')]).toEqual(['found partial-T2.txt\n', 'found partial-T3.txt\n']);
    expect(committed(p)).toEqual(['.vralphy', PLAN, 'T1.txt', 'T2.txt', 'T3.txt', 'partial-T2.txt', 'partial-T3.txt']);
    expect(p.git('worktree', 'list').split('\n'), 'The same worktrees are used').toHaveLength(3);
  });

  test('the worktrees of a stopped parallel build can be pruned, and its work is still handed on', async () => {
    const p = opened('stopped-parallel');
    await succeeds(p, 'loops prune');
    expect(p.git('worktree', 'list').split('\n')).toHaveLength(1);
    await succeeds(p, 'build');
    expect([p.read('T2.txt'), p.read('T3.txt')]).toEqual(['found partial-T2.txt\n', 'found partial-T3.txt\n']);
  });

  test('the worktrees of a killed parallel build can be pruned once its work has landed', async () => {
    const p = opened('killed-parallel');
    await succeeds(p, 'build');
    const said = await p.run('loops prune');
    expect(p.git('worktree', 'list').split('\n'), said.output).toHaveLength(1);
  });

  test('a ready loop merges, and a stopped one resumes with its flags and its partial work', async () => {
    const p = opened('loops');
    await succeeds(p, 'loops merge ready');
    await succeeds(p, 'loops resume stopped');
    await succeeds(p, 'loops merge stopped');
    expect(calledFor(p)).toEqual(['T3']);
    expect(p.read('T3.txt')).toBe('found partial-T3.txt\n');

    await succeeds(p, 'loops prune');
    expect((await p.json('loops list --all')).loops).toMatchObject([{ state: 'merged' }, { state: 'merged' }]);
    expect(p.git('branch', '--format=%(refname:short)')).toBe('main');
    await succeeds(p, 'build');
    await expectFinished(p, ['T1', 'T2', 'T3', 'T4']);
    expect(committed(p)).toEqual(['.vralphy', PLAN, 'T1.txt', 'T2.txt', 'T3.txt', 'T4.txt', 'partial-T3.txt']);
  });

  test('a killed run of a prompt goes on with its checklist', async () => {
    const p = opened('killed-prompt', (a) => {
      const checklist = '.ralph/tidy/checklist.md';
      a.write('second.txt');
      a.write(checklist, a.fs.readFileSync(checklist, 'utf8').replace('[ ]', '[x]'));
      return 'COMMIT_MSG: feat: second';
    });
    await succeeds(p, 'run prompt-tidy.md --commit per-iteration');

    expect(calledFor(p)).toEqual(['run']);
    expect(subjects(p)).toEqual(['By the user', 'feat: first', 'feat: second']);
    expect(p.read('.ralph/tidy/progress.md')).toMatch(/feat: first[^]*feat: second/);
    expect(p.git('status', '--porcelain')).toBe('');
  });

  test("what a stopped run left uncommitted goes into the next commit, without the user's file", async () => {
    const p = opened('stopped-prompt', () => 'COMMIT_MSG: feat: the rest');
    await succeeds(p, 'run -p Work --commit on-stop');

    expect(subjects(p)).toEqual(['By the user', 'feat: the rest']);
    expect(committed(p)).toEqual(['.vralphy', 'left-over.txt']);
    expect(p.git('status', '--porcelain')).toBe('?? notes.txt');
  });

  test('a killed run of hats continues with its waiting event and its open task', async () => {
    const p = opened('killed-hats', (a) => {
      const [id] = /task-\d+-\w+/.exec(a.sh('ralph tools task list'));
      a.sh(`ralph tools task close ${id}; ralph emit LOOP_COMPLETE`);
    });
    await succeeds(p, 'run --continue');

    expect(calledFor(p)).toEqual(['judge']);
    expect(p.calls()[0].brief).toContain('The first draft');
    expect((await p.json('status')).run.state).toBe('finished');
  });
});
