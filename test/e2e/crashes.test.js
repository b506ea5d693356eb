import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import {
  changes,
  deathIsRecorded,
  exits,
  filesOf,
  keptRefs,
  PLACES,
  subjects,
  UNCONFINED,
} from '../support/checkout.js';
import { killedAt, killStride } from '../support/night.js';
import { CHECK, PLAN, planOf, project } from '../support/project.js';

/** T1 is rejected and then lands; T2 commits a false claim and gives up. Each agent goes by its tree and brief. */
function night(inPlace) {
  const p = project({
    config: { ...UNCONFINED, inPlace, checks: [`[ -z "$VRALPHY_TASK_ID" ] || echo $$ > report; ${CHECK}`] },
    plan: planOf('Lands', 'Parks'),
    files: { '.gitignore': '.env\n' },
    agent(a) {
      const isRetry = a.fs.existsSync('broken') || a.brief.includes('was rejected');
      a.sh('rm -f broken .env mine.txt');
      a.finish();
      if (a.task === 'T2' || !isRetry) a.write('broken');
      if (a.task === 'T1') return;
      a.sh('git add -A && git commit -qm unverified');
      a.editPlan((plan) => plan.replace('[x] T2', '[ ] T2'));
      a.note('blocked: no access');
    },
  });
  p.write({ '.env': 'A=1', 'mine.txt': 'mine' });
  return p;
}

function expectWholeNight(p, inPlace) {
  expect(p.landed()).toEqual(['T1']);
  expect(p.read(PLAN)).toMatch(/\[x\] T1[^]*\[ \] T2 Parks\n[^]*blocked: no/);
  const everCommitted = p.git('log', '--format=', '--name-only').split('\n');
  expect(new Set(everCommitted)).toEqual(new Set(['.gitignore', '.vralphy/config.json', PLAN, 'T1.txt']));
  expect(p.git('log', '--format=%s', '-G', String.raw`\[x\]`)).toBe('Lands');
  const untracked = inPlace ? '?? mine.txt\n?? report' : '?? mine.txt';
  expect([changes(p), p.read('.env'), p.read('mine.txt')]).toEqual([untracked, 'A=1', 'mine']);
  expect(filesOf(p, keptRefs(p, 'parked').at(-1))).toEqual(['T2.txt', 'broken']);
}

describe('a kill at any step loses no task, lands none twice and leaves no unverified tick', () => {
  const LANES = 2;

  // parallel-crashes.test.js kills a build in worktrees at its git commands.
  test.each([
    ['each journal line, with the watchdog too', 'journal', false, { KILL_ALL: '1' }],
    ['in place, each journal line', 'journal', true, {}],
    ['in place, each git command that writes', 'git', true, {}],
  ])('%s', { timeout: 900_000 }, async (_, kind, inPlace, more) => {
    const stride = killStride(kind === 'git' ? 2 : 3);
    let kills = 0;
    async function lane(first) {
      for (let step = first; ; step += LANES * stride) {
        const p = night(inPlace);
        const env = { ...killedAt(step, kind), KILL_PER_TASK: '1', ...more };
        const runs = [];
        do runs.push(await p.run('build', { env }));
        while (runs.at(-1).signal === 'SIGKILL');
        try {
          expect(runs.at(-1).code).toBe(3);
          expectWholeNight(p, inPlace);
        } catch (cause) {
          const story = runs.map(({ output }) => output).join('\n');
          throw new Error(`Killed at step ${step}: ${cause.message}\n${story}`, { cause });
        }
        if (runs.length === 1) return;
        kills += runs.length - 1;
      }
    }
    const lanes = await Promise.allSettled(Array.from({ length: LANES }, (_, index) => lane(index * stride + 1)));
    for (const { reason } of lanes) if (reason) throw reason;
    expect(kills).toBeGreaterThan(5);
  });
});

describe('after a kill', () => {
  async function killedMidTask(place, options) {
    const p = project({
      config: { ...UNCONFINED, ...place },
      files: { 'a.js': '1' },
      agent: (a) => (a.call > 1 ? a.finish() : (a.write('half.txt'), a.tick(), a.hang())),
      ...options,
    });
    const run = p.run('build');
    await p.waitFor('hanging');
    run.child.kill('SIGKILL');
    await run;
    await deathIsRecorded(p);
    return p;
  }

  test("in place, edits made since stop the next build, also in the agent's new files", async () => {
    const p = await killedMidTask({ inPlace: true });
    p.write({ 'a.js': 'mine', 'half.txt': 'mine', 'notes.txt': 'mine' });
    expect((await exits(p, 2)).stderr).toContain('uncommitted changes: a.js, half.txt.');
    expect(p.read(PLAN)).toContain('[ ] T1');
  });

  test("in place, the user's commit, new files and plan edits stand, but no tick does", async () => {
    const p = await killedMidTask({ inPlace: true });
    p.write({ 'a.js': 'mine', 'notes.txt': 'mine', [PLAN]: `${p.read(PLAN)}- [x] Unproven\n` });
    p.git('commit', '-qm', 'Mine', 'a.js');
    await exits(p, 0);
    expect([p.landed(), changes(p)]).toEqual([['T1', 'T2'], '?? notes.txt']);
    expect(subjects(p)).toContain('Mine');
  });

  test("the user's commit, edits and new task stand, and the partial work lands", async () => {
    const p = await killedMidTask({}, { files: { 'a.js': '1', 'b.js': '1' } });
    p.write({ 'a.js': 'mine', 'b.js': 'mine', 'notes.txt': 'mine', [PLAN]: `${p.read(PLAN)}- [ ] Mine too\n` });
    p.git('commit', '-qm', 'Mine', 'a.js');
    await exits(p, 0);
    expect([p.landed(), changes(p)]).toEqual([['T1', 'T2'], ' M b.js\n?? notes.txt']);
    expect(subjects(p)).toContain('Mine');
    expect(filesOf(p, 'HEAD~')).toEqual([PLAN, 'T1.txt', 'half.txt']);
  });

  const editsConfig = (a) => (a.call > 1 ? a.finish() : (a.write('.vralphy/config.json', '{"checks":[]}'), a.hang()));

  test('a config that the agent changed is dropped', async () => {
    const p = await killedMidTask({}, { agent: editsConfig });
    await exits(p, 0);
    expect([filesOf(p), changes(p)]).toEqual([[PLAN, 'T1.txt'], '']);
  });

  test('in place, a config that the agent changed is not trusted', async () => {
    const p = await killedMidTask({ inPlace: true }, { agent: editsConfig });
    expect((await exits(p, 2)).stderr).toContain('--trust-changes');
  });

  test.each(PLACES)('lock files, a half-written plan and a torn journal line are got over, %s', async (_, place) => {
    const p = await killedMidTask(place, {
      agent(a) {
        if (a.call > 1) return a.finish();
        const locks = a.sh('git rev-parse --git-path index.lock --git-path refs/heads/main.lock').trim().split('\n');
        for (const path of [...locks, `${a.planFile}.4021`]) a.write(path, '');
        return a.hang();
      },
    });
    appendFileSync(p.lastRun().journal, '{"v":1,"seq":99,"ty\0\0');
    await exits(p, 0);
    expect([filesOf(p), changes(p)]).toEqual([[PLAN, 'T1.txt'], '']);
  });

  test('in place, what a check rewrote just before the commit does not pass for a change of the user', async () => {
    const p = project({
      config: { ...UNCONFINED, inPlace: true, checks: ['[ -z "$VRALPHY_TASK_ID" ] || echo $$ > stamp'] },
      files: { stamp: '' },
    });
    // The work is staged, staged again with the stamp, and then committed.
    expect((await p.run('build', { env: killedAt(3, 'git') })).signal).toBe('SIGKILL');
    await exits(p, 0);
    expect([p.landed(), p.calls().length, changes(p)]).toEqual([['T1'], 1, '']);
  });
});

describe('a full disk', () => {
  const onSmallDisk = (folder) => ['--dev-bind', '/', '/', '--size', '4194304', '--tmpfs', folder];
  const canMount = spawnSync('bwrap', [...onSmallDisk('/tmp'), 'true']).status === 0;
  const FILL =
    '[ -f "$FAKE_ENGINE_DIR/filled" ] || { touch "$FAKE_ENGINE_DIR/filled"; yes > "$FAKE_ENGINE_DIR/../small/filler"; }; true';

  test.skipIf(!canMount).each([
    ['the agent', false, FILL, 'true'],
    ['the agent', true, FILL, 'true'],
    ['a check', false, 'true', `[ -z "$VRALPHY_TASK_ID" ] || { ${FILL}; }`],
    ['a check', true, 'true', `[ -z "$VRALPHY_TASK_ID" ] || { ${FILL}; }`],
  ])('during %s ends the run with the cause, and loses nothing (in place: %s)', (_, inPlace, command, check) => {
    const p = project({
      config: { ...UNCONFINED, inPlace, checks: [check] },
      data: command,
      agent: (a, fill) => (a.call === 1 && a.write('half.txt'), a.finish(), void a.sh(fill)),
    });
    p.write({ 'mine.txt': 'mine', '../small/.keep': '' });
    const script = `cp -a repo small/ && export XDG_STATE_HOME="$PWD/small/state" && cd small/repo
      node "$0" build; echo "first $?"; rm ../filler; node "$0" build; echo "second $?"
      cd ../.. && rm -r repo && cp -a small/repo .`;
    const args = [...onSmallDisk(join(p.base, 'small')), 'sh', '-c', `exec 2>&1; ${script}`, inject('cli')];
    const { stdout } = spawnSync('bwrap', args, { cwd: p.base, env: p.env, encoding: 'utf8' });
    expect(stdout).toMatch(/space[^]*first 1\n[^]*second 0\n/);
    expect(stdout).not.toContain('fault in vralphy');
    expect([p.landed(), filesOf(p), changes(p)]).toEqual([['T1'], [PLAN, 'T1.txt', 'half.txt'], '?? mine.txt']);
  });
});
