import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { changes, deathIsRecorded, exits, filesOf, keptRefs, subjects, UNCONFINED } from '../support/checkout.js';
import { killedAt } from '../support/night.js';
import { CHECK, PLAN, planOf, project } from '../support/project.js';

/** T1 is rejected and then lands; T2 commits a false claim and gives up. Each agent goes by the tree alone. */
function night() {
  const p = project({
    config: { ...UNCONFINED, checks: [`[ -z "$VRALPHY_TASK_ID" ] || echo $$ > report; ${CHECK}`] },
    plan: planOf('Lands', 'Parks'),
    files: { '.gitignore': '.env\n' },
    agent(a) {
      const isRetry = a.fs.existsSync('broken');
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

function expectWholeNight(p) {
  expect(p.landed()).toEqual(['T1']);
  expect(p.read(PLAN)).toMatch(/\[x\] T1[^]*\[ \] T2 Parks\n[^]*blocked: no/);
  const everCommitted = p.git('log', '--format=', '--name-only').split('\n');
  expect(new Set(everCommitted)).toEqual(new Set(['.gitignore', '.vralphy/config.json', PLAN, 'T1.txt']));
  expect(p.git('log', '--format=%s', '-G', String.raw`\[x\]`)).toBe('Lands');
  expect([changes(p), p.read('.env'), p.read('mine.txt')]).toEqual(['?? mine.txt\n?? report', 'A=1', 'mine']);
  expect(filesOf(p, keptRefs(p, 'parked').at(-1))).toEqual(['T2.txt', 'broken']);
}

describe('a kill at any step loses no task, lands none twice and leaves no unverified tick', () => {
  const LANES = 2;

  test.each([
    ['each journal line', 'journal', {}],
    ['each journal line, with the watchdog too', 'journal', { KILL_ALL: '1' }],
    ['each git command that writes', 'git', {}],
  ])('%s', { timeout: 900_000 }, async (_, kind, more) => {
    let kills = 0;
    async function lane(first) {
      for (let step = first; ; step += LANES) {
        const p = night();
        const env = { ...killedAt(step, kind), KILL_PER_TASK: '1', ...more };
        const runs = [];
        do runs.push(await p.run('build', { env }));
        while (runs.at(-1).signal === 'SIGKILL');
        try {
          expect(runs.at(-1).code).toBe(3);
          expectWholeNight(p);
        } catch (cause) {
          const story = runs.map(({ output }) => output).join('\n');
          throw new Error(`Killed at step ${step}: ${cause.message}\n${story}`, { cause });
        }
        if (runs.length === 1) return;
        kills += runs.length - 1;
      }
    }
    const lanes = await Promise.allSettled(Array.from({ length: LANES }, (_, index) => lane(index + 1)));
    for (const { reason } of lanes) if (reason) throw reason;
    expect(kills).toBeGreaterThan(5);
  });
});

describe('after a kill', () => {
  async function killedMidTask(options) {
    const p = project({
      config: UNCONFINED,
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

  test("edits made since stop the next build, also in the agent's new files", async () => {
    const p = await killedMidTask();
    p.write({ 'a.js': 'mine', 'half.txt': 'mine', 'notes.txt': 'mine' });
    expect((await exits(p, 2)).stderr).toContain('uncommitted changes: a.js, half.txt.');
    expect(p.read(PLAN)).toContain('[ ] T1');
  });

  test("the user's commit, new files and plan edits stand, but no tick does", async () => {
    const p = await killedMidTask();
    p.write({ 'a.js': 'mine', 'notes.txt': 'mine', [PLAN]: `${p.read(PLAN)}- [x] Unproven\n` });
    p.git('commit', '-qm', 'Mine', 'a.js');
    await exits(p, 0);
    expect([p.landed(), changes(p)]).toEqual([['T1', 'T2'], '?? notes.txt']);
    expect(subjects(p)).toContain('Mine');
  });

  test('a config that the agent changed is not trusted', async () => {
    const p = await killedMidTask({ agent: (a) => (a.write('.vralphy/config.json', '{"checks":[]}'), a.hang()) });
    expect((await exits(p, 2)).stderr).toContain('--trust-changes');
  });

  test('lock files, a half-written plan and a torn journal line are got over', async () => {
    const p = await killedMidTask({
      agent(a) {
        if (a.call > 1) return a.finish();
        for (const path of ['.git/index.lock', '.git/refs/heads/main.lock', `${a.planFile}.4021`]) a.write(path, '');
        return a.hang();
      },
    });
    appendFileSync(p.lastRun().journal, '{"v":1,"seq":99,"ty\0\0');
    await exits(p, 0);
    expect([filesOf(p), changes(p)]).toEqual([[PLAN, 'T1.txt'], '']);
  });

  test('what a check rewrote just before the commit does not pass for a change of the user', async () => {
    const p = project({
      config: { ...UNCONFINED, checks: ['[ -z "$VRALPHY_TASK_ID" ] || echo $$ > stamp'] },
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
  const FILL = '[ -f "$FAKE_ENGINE_DIR/filled" ] || { touch "$FAKE_ENGINE_DIR/filled"; yes > ../filler; }; true';

  test.skipIf(!canMount).each([
    ['the agent', FILL, 'true'],
    ['a check', 'true', `[ -z "$VRALPHY_TASK_ID" ] || { ${FILL}; }`],
  ])('during %s ends the run with the cause, and loses nothing', (_, command, check) => {
    const p = project({
      config: { ...UNCONFINED, checks: [check] },
      data: command,
      agent: (a, fill) => (a.call === 1 && a.write('half.txt'), a.finish(), void a.sh(fill)),
    });
    p.write({ 'mine.txt': 'mine', '../small/.keep': '' });
    const script = `cp -a repo small/ && cd small/repo
      node "$0" build; echo "first $?"; rm ../filler; node "$0" build; echo "second $?"
      cd ../.. && rm -r repo && cp -a small/repo .`;
    const args = [...onSmallDisk(join(p.base, 'small')), 'sh', '-c', `exec 2>&1; ${script}`, inject('cli')];
    const { stdout } = spawnSync('bwrap', args, { cwd: p.base, env: p.env, encoding: 'utf8' });
    expect(stdout).toMatch(/space[^]*first 1\n[^]*second 0\n/);
    expect(stdout).not.toContain('fault in vralphy');
    expect([p.landed(), filesOf(p), changes(p)]).toEqual([['T1'], [PLAN, 'T1.txt', 'half.txt'], '?? mine.txt']);
  });
});
