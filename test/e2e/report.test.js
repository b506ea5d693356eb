import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listing } from '../support/listing.js';
import { CHECK, PLAN, planOf, project } from '../support/project.js';

const SPEC =
  '# Shop\n\n- AC1: Totals add up.\n- AC2: Tax is rounded.\n- AC3: Refunds are whole.\n- AC4: Exports are CSV.\n';
const citing = (title, criterion, check) =>
  `${title}\n  - spec: specs/shop.md#${criterion}${check ? `\n  - check: \`${check}\`` : ''}`;
const statuses = ({ specs }) => Object.fromEntries(specs[0].criteria.map(({ id, status }) => [id, status]));

test('a messy night is told in order, on the terminal, in the report and in its files', async () => {
  const p = project({
    files: { 'specs/shop.md': SPEC, 'package.json': '{}', '.vralphy/AGENTS.md': '# Guide\n' },
    config: { exam: false },
    plan: planOf(
      citing('Totals', 'AC1', 'grep -q T1 T1.txt'),
      citing('Tax', 'AC2'),
      'Tax tables\n  - after: T2',
      citing('Refunds', 'AC3', 'true'),
      'Search',
    ),
    agent(a) {
      if (a.task === 'T2') return a.note('question: Half up or [to even](http://x)? I advise half up.');
      if (a.task === 'T5' || (a.task === 'T4' && a.attempt === 1)) a.write('broken', `total is ${a.attempt}`);
      else a.fs.rmSync('broken', { force: true });
      if (a.task === 'T4' && a.attempt === 1) {
        a.write('package.json', '{"dependencies":{"left-pad":"1"}}');
        a.write('db/migrations/1.sql');
        a.write('.vralphy/AGENTS.md', '# Guide\n- Money is in cents.\n');
        a.editPlan((plan) => `${plan}- [ ] Partial refunds\n  - after: T2\n`);
      }
      a.finish();
      return `All <b>perfect</b> in ${a.task}`;
    },
  });
  const run = await p.run('build');
  const report = await listing(p, 'report');
  expect(report.verdict).toMatch(
    /^2 verified, 2 parked \(1 failed\), 2 left .* \$1\.75 · checks green · 2 tasks are parked/,
  );
  expect(run.stdout).toContain(report.verdict.split(' · 2 tasks')[0]);
  expect(run.stdout).toMatch(/\nT2 asks: Half up.*\n {2}vralphy tasks answer T2 "\.\.\."\n.*vralphy report\n$/s);

  expect(report.needs).toMatchObject([
    { id: 'T2', cause: 'question', holdsUp: ['T3', 'T6'] },
    { id: 'T5', cause: 'failed', command: 'vralphy tasks retry T5' },
  ]);
  expect(statuses(report)).toEqual({ AC1: 'tested', AC2: 'planned', AC3: 'built', AC4: 'unplanned' });
  expect(report.tasks).toMatchObject([
    { id: 'T1', proof: 'challenged', attempts: 1, costUsd: 0.25, risks: [], said: 'All <b>perfect</b> in T1' },
    { id: 'T4', proof: 'general', attempts: 2, costUsd: 0.5 },
  ]);
  expect(p.git('log', '--grep=Vralphy-Task', '--format=%(trailers:separator=%x3B)').split('\n')).toEqual([
    'Vralphy-Spec: specs/shop.md#AC3;Vralphy-Task: T4',
    'Vralphy-Spec: specs/shop.md#AC1;Vralphy-Proof: challenged;Vralphy-Task: T1',
  ]);
  expect(report.tasks[1].risks.join('\n')).toMatch(/migration: db\/migrations\/1.sql\nnew dependencies: left-pad$/);
  const [failure] = report.failures;
  expect(failure).toMatchObject({ id: 'T5', ref: expect.stringContaining('parked/T5') });
  expect(readFileSync(failure.rejections[0].log, 'utf8')).toContain('total is 1');
  expect(report.changes).toEqual({
    plan: [{ id: 'T6', title: 'Partial refunds', change: 'added', during: 'T4' }],
    guide: [{ taskId: 'T4', added: ['- Money is in cents.'], removed: [] }],
  });
  expect(report.recurring).toMatchObject([{ fault: 'check', check: CHECK, times: 4, tasks: ['T4', 'T5'] }]);
  expect([report.spent.work.spent.usd, report.spent.discarded.spent.usd]).toEqual([0.5, 1.25]);

  const { stdout } = await p.run('report');
  expect(stdout.match(/^## .*/gm).join()).toMatch(/Needs.*Read first.*Specs.*Tasks.*Failures.*Changes.*Time.*Next/);
  expect(stdout).toContain('The agent last said: All \\<b>perfect\\</b> in T5');
  expect(readFileSync(join(report.run.folder, 'report.md'), 'utf8')).toBe(stdout);
  expect(JSON.parse(readFileSync(join(report.run.folder, 'report.json'), 'utf8'))).toEqual(report);

  const again = await p.run('build');
  expect(again.stdout).toContain('vralphy tasks answer T2');
  const all = await listing(p, 'report --all');
  expect(all.runs).toHaveLength(2);
  expect(all.agents).toMatchObject([{ finished: 2, failed: 1, firstAttemptRate: 1 / 3, usdPerFinished: 0.875 }]);
  expect((await p.run('report --all')).stdout).toMatch(/\| 33% \|.*\$0\.88.*4 times, in 2 tasks of 1 run/s);
});

test('plan is told of stale and unplanned criteria, and lists those that remain; the report outlasts it', async () => {
  const p = project({
    files: { 'specs/shop.md': SPEC },
    config: { exam: false },
    plan: planOf(citing('Totals', 'AC1', 'test -f T1.txt'), citing('Tax', 'AC2')),
    agent(a) {
      if (a.role !== 'plan') return a.finish();
      a.write(a.planFile, '- [ ] T3 Refunds\n  - spec: specs/shop.md#AC3\n');
    },
  });
  await p.run('build');
  expect((await p.run('logs T1')).stdout).toMatch(/build by.*test -f T1.txt.*the challenge.*pass without the work/s);
  p.write({ 'specs/shop.md': SPEC.replace('is rounded', 'is rounded down').replace('- AC1:', '* **AC1:**') });
  const planning = await p.run('plan 2');
  const [first, second] = p.calls().filter(({ role }) => role === 'plan');
  expect(first.brief).toMatch(/edited after.*#AC2\n.*No task cites.*#AC3,AC4\n/s);
  expect(first.brief).not.toContain('shop.md#AC1');
  expect(second.brief).not.toContain('shop.md#AC3');
  expect(planning.output).toMatch(/1 criterion edited .*shop.md#AC2\n.*1 criterion with no task: specs\/shop.md#AC4\n/);

  expect(p.read(PLAN)).not.toContain('T1');
  expect(statuses(await p.json('report'))).toEqual({ AC1: 'built', AC2: 'stale', AC3: 'planned', AC4: 'unplanned' });
  const refused = await p.run(['report', (await p.json('status')).run.id]);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('is not a build')]);
});

test('there is a report during a run and after a crash, and an unverified tick counts for nothing', async () => {
  const p = project({
    files: { 'specs/shop.md': SPEC },
    config: { exam: false },
    plan: planOf(citing('Totals', 'AC1'), citing('Tax', 'AC2')),
    agent(a) {
      a.finish();
      if (a.task === 'T2') return a.hang();
    },
  });
  expect((await p.run('report')).stderr).toContain('There has been no build here');
  const run = p.run('build');
  await p.waitFor('hanging');
  const live = await p.json('report');
  expect([live.run.state, live.tasks.length, statuses(live).AC2]).toEqual(['running', 1, 'planned']);
  const saved = () => readFileSync(join(live.run.folder, 'report.md'), 'utf8');
  await expect.poll(saved).toContain('| T1 Totals |');
  run.child.kill('SIGKILL');
  await run;
  expect(saved()).toContain('| T1 Totals |');
  expect((await p.json('report')).verdict).toMatch(/^1 verified, 1 left .* The run was cut off/);
});

test("a loop's report is read against its worktree, and a reverted task is dropped from it", async () => {
  const p = project({ files: { 'specs/shop.md': SPEC }, plan: planOf(citing('Totals', 'AC1,AC2')) });
  await p.run('build --worktree');
  const report = await p.json('report');
  expect([report.tasks[0].isOnBranch, statuses(report).AC1]).toEqual([true, 'built']);
  expect(report.commands.map(({ run }) => run)).toContain(`vralphy loops merge ${report.run.loop}`);

  const merge = await p.run(`loops merge ${report.run.loop}`);
  expect(merge.stdout).toContain('1 task landed');
  expect(merge.stdout).not.toMatch(/attempts|engine call|idle/);
  expect(p.git('log', '-1', '--format=%(trailers)')).toBe('Vralphy-Spec: specs/shop.md#AC1,AC2\nVralphy-Task: T1');
  p.git('revert', '--no-edit', 'HEAD');
  await p.run('loops prune');
  const after = await p.json('report');
  expect([after.tasks, after.dropped, statuses(after).AC1]).toEqual([[], [{ id: 'T1', title: 'Totals' }], 'planned']);
});
