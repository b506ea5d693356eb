import { describe, expect, test } from 'vitest';
import { changes, deathIsRecorded, exits, filesOf, keptRefs, PLACES } from '../support/checkout.js';
import { CHECK, project } from '../support/project.js';
import { FEATURES, KIRO, OPENSPEC, SPEC_KIT, SUPERPOWERS, ticksItsBoxes } from '../support/tool-lists.js';

const feature = ({ files, config = {}, ...data } = {}) =>
  project({
    plan: null,
    config: config && { exam: false, ...config },
    files: { ...FEATURES, ...files },
    agent: ticksItsBoxes,
    data,
  });
const ticked = (text) => text.replace(/\[[ -]\](?!\*)/g, '[x]');
const called = (p) => p.calls().map(({ task }) => task);
const briefOf = (p, id) => p.calls().findLast(({ task }) => task === id).brief;

describe.each(PLACES)('%s', (_, config) => {
  test.each([
    [SPEC_KIT, ['T001', 'T004', 'T006'], ['T001', 'T002', 'T003', 'T004', 'T005', 'T006']],
    [OPENSPEC, ['1.1', '2.1'], ['1.1', '1.2', '2.1']],
    [KIRO, ['1.1', '2'], ['1.1', '1.2', '2']],
    [SUPERPOWERS, ['T1', 'T2'], ['T1', 'T2']],
  ])('%s is built in groups, and only its ticks change', async (plan, calls, ids) => {
    const p = feature({ config, notes: { T004: 'doubt: untried', 1.2: 'by the builder' } });
    await exits(p, 0, `build --plan ${plan}`);
    expect([called(p), p.landed()]).toEqual([calls, ids]);
    expect(p.read(plan)).toBe(ticked(FEATURES[plan]));
    expect(p.git('log', '--format=', '-p', 'HEAD', '--', plan)).not.toMatch(/doubt|by the builder/);
    expect(changes(p)).toBe('');
  });

  test('a question is kept outside the file, splits its group, and is answered by its id', async () => {
    const p = feature({ config, notes: { T002: 'question: Which format?' } });
    const run = await exits(p, 3, `build --plan ${SPEC_KIT}`);
    expect(run.stdout).toContain(`vralphy tasks answer --plan ${SPEC_KIT} T002 "..."`);
    expect([called(p), p.landed(), changes(p)]).toEqual([['T001', 'T001', 'T002'], ['T001'], '']);

    // The author goes on editing the file meanwhile.
    const edited = p.read(SPEC_KIT).replace('## Phase 1', 'Read this first.\n\n## Phase 1');
    p.write({ [SPEC_KIT]: edited });
    expect((await p.run(`tasks --plan ${SPEC_KIT}`)).stdout).toContain('asks: Which format?');
    await exits(p, 0, `tasks answer --plan ${SPEC_KIT} 2 TOML`);
    expect(p.read(SPEC_KIT)).toBe(edited);
    await exits(p, 0, `build --plan ${SPEC_KIT}`);
    expect(briefOf(p, 'T002')).toContain('answer: TOML');
    expect([p.read(SPEC_KIT), changes(p)]).toEqual([ticked(edited), '']);
  });

  test("a killed run's work and ticks never reach another feature's task of the same id", async () => {
    const other = 'specs/002-mail/tasks.md';
    const p = feature({ config, hangsAt: 'T001', files: { [other]: '## Phase 1\n\n- [ ] T001 Send a mail\n' } });
    const run = p.run(`build --plan ${SPEC_KIT}`);
    await p.waitFor('hanging');
    run.child.kill('SIGKILL');
    await deathIsRecorded(p);

    await exits(p, 0, `build --plan ${other}`);
    expect(briefOf(p, 'T001')).not.toContain('Earlier work');
    expect([p.read(SPEC_KIT), changes(p)]).toEqual([FEATURES[SPEC_KIT], '']);
    expect(keptRefs(p, 'shelved')).toHaveLength(1);
    await exits(p, 0, `build --plan ${SPEC_KIT}`);
    expect([p.read(SPEC_KIT), keptRefs(p, 'shelved')]).toEqual([ticked(FEATURES[SPEC_KIT]), []]);
  });
});

test('with no init, the checks are detected, the lists are found, and no file of ours appears', async () => {
  const p = feature({ config: null, files: { 'package.json': '{"scripts":{"test":"node --test"}}' } });
  const refused = await exits(p, 2, 'build');
  expect((await p.run('status')).stdout).toMatch(/can be built as they are[^]*Run +none yet\n$/);
  for (const plan of [SPEC_KIT, OPENSPEC, KIRO, SUPERPOWERS]) expect(refused.stderr).toContain(`build --plan ${plan}`);
  expect((await p.run(`tasks --plan ${SPEC_KIT}`)).stdout).toMatch(
    /T003 +open, group 2[^]*6 open tasks, in 3 engine calls/,
  );
  expect((await exits(p, 2, `plan --plan ${SPEC_KIT}`)).stderr).toContain('only ticks its boxes');

  const run = await exits(p, 0, `build --plan ${SPEC_KIT} --no-exam`);
  expect(run.stdout).toMatch(/checks: npm test[^]*6 verified, 0 left · 3 engine calls/);
  expect(p.exists('.vralphy')).toBe(false);
});

test('the brief quotes the requirements, names the designs, and ends with the boxes as written', async () => {
  const p = feature();
  for (const plan of [SPEC_KIT, OPENSPEC]) await exits(p, 0, `build --plan ${plan}`);
  const brief = briefOf(p, 'T004');
  expect(brief).toMatch(/specs\/001-auth\/plan.md[^]*the password is right[^]*refuse an empty password/);
  expect(brief).not.toContain('log each refusal');
  expect(brief).toMatch(/tests of T003 first[^]*- \[ \] T003 \[P\] \[US1\] Contract[^]*\(FR-001\)\n```\s*$/);
  expect(briefOf(p, '1.1')).toMatch(/proposal.md[^]*Requirement: CSV export[^]*the file has one row/);
  await exits(p, 0, `build --plan ${KIRO}`);
  expect(briefOf(p, '2')).toContain('2.1: WHEN the cart changes');
  expect(briefOf(p, '2')).not.toContain('SHALL hold it');
});

test.each(['auto', 'off'])('the designs are read-only with the sandbox %s, and the list is not', async (sandbox) => {
  const p = feature({ config: { sandbox }, alsoRuns: 'echo mine >> .kiro/specs/cart/design.md || true' });
  await exits(p, 0, `build --plan ${KIRO}`);
  expect(p.read('.kiro/specs/cart/design.md')).toBe('# Design\n');
});

test('a group that keeps failing is split, and only its bad task is parked', async () => {
  const p = feature({ leaves: ['1.2'] });
  const run = await exits(p, 3, `build --plan ${OPENSPEC}`);
  expect(run.output).toMatch(/left 1.2 open[^]*built apart/);
  expect(p.landed()).toEqual(['1.1']);
  const { tasks } = await p.json(`tasks --plan ${OPENSPEC}`);
  expect(tasks.map(({ state }) => state)).toEqual(['done', 'blocked', 'open']);
  expect([p.read(OPENSPEC), changes(p)]).toEqual([FEATURES[OPENSPEC].replace('[ ]', '[x]'), '']);
});

test('workers keep the order of the list', async () => {
  const p = feature();
  await exits(p, 0, `build --plan ${SPEC_KIT} --parallel 4`);
  expect([called(p), p.read(SPEC_KIT)]).toEqual([['T001', 'T004', 'T006'], ticked(FEATURES[SPEC_KIT])]);
});

test.each([
  [KIRO, '1.2', ['1.1', '1.2', '2']],
  [SUPERPOWERS, 'T1', ['T1', 'T2']],
])('the work of %s is merged from a loop, and a group is dropped as one', async (plan, id, ids) => {
  const p = feature();
  await exits(p, 0, `build --plan ${plan} --worktree --branch side`);
  await exits(p, 0, 'loops merge side');
  expect([p.landed(), p.read(plan)]).toEqual([ids, ticked(FEATURES[plan])]);

  await exits(p, 0, ['review', 'redo', id, 'Use a list']);
  const { tasks } = await p.json(`tasks --plan ${plan}`);
  expect(tasks.filter(({ state }) => state === 'open').map((task) => task.id)).toEqual(ids.slice(0, -1));
  expect([p.read(plan).includes('Use a list'), changes(p)]).toEqual([false, '']);
  await exits(p, 0, `build --plan ${plan}`);
  expect(p.calls().at(-1).brief).toContain('Use a list');
  expect(p.read(plan)).toBe(ticked(FEATURES[plan]));
});

test.each([
  [SPEC_KIT, ['US1.1', 'FR-001', 'FR-002'], 'T004.txt'],
  [OPENSPEC, ['CSV export'], '1.1.txt'],
  [KIRO, ['1.1', '1.2'], '1.1.txt'],
])('the requirements of %s are examined under their own ids', async (plan, criteria, file) => {
  const p = feature({ config: { exam: true }, criteria, file });
  await p.run(`build --plan ${plan}`);
  const { specs } = await p.json('report');
  const proven = specs.flatMap((spec) => spec.criteria).filter(({ status }) => status === 'proven');
  expect([specs.length, proven.map(({ id }) => id)]).toEqual([1, criteria]);
  expect((await p.run(`verify --no-ai --plan ${plan}`)).stdout).toContain(criteria[0]);
});

test("a task for what the exam finds is built, and never written in the author's file", async () => {
  const p = feature({ config: { exam: true }, criteria: ['CSV export'], file: 'T3.txt' });
  await exits(p, 0, `build --plan ${OPENSPEC}`);
  expect(p.landed().at(-1)).toBe('T3');
  expect([p.read(OPENSPEC), changes(p)]).toEqual([ticked(FEATURES[OPENSPEC]), '']);
  expect((await p.run(`tasks --plan ${OPENSPEC}`)).stdout).toMatch(/T3 +done +Fix what the exam found/);
});

test('a list with a BOM and CRLF keeps both, and one that is uncommitted is committed with its feature', async () => {
  const text = `\uFEFF${FEATURES[SPEC_KIT].replaceAll('\n', '\r\n')}`;
  const p = project({ plan: null, config: { exam: false, checks: [CHECK], plan: SPEC_KIT }, agent: ticksItsBoxes });
  p.write({ ...FEATURES, [SPEC_KIT]: text, 'specs/002-draft/spec.md': 'Not yet.\n' });
  await exits(p, 0);
  expect(p.read(SPEC_KIT)).toBe(ticked(text));
  expect(filesOf(p, 'HEAD~3')).toEqual(['specs/001-auth/plan.md', 'specs/001-auth/spec.md', SPEC_KIT]);
});
