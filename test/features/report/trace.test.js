import { expect, test } from 'vitest';
import { readCriteria } from '../../../src/plan/criteria.ts';
import { criteria, PLAN, repository, SPEC } from './repository.js';

test.each(['', 'apps/web'])('each status comes from the trailers and the plan, in the folder "%s"', async (folder) => {
  const repo = repository(criteria(...'a b c d e f g'.split(' ')), folder);
  expect(await repo.standings()).toBe('unplanned '.repeat(7).trim());
  repo.land('T1', 'a#AC1,AC6');
  repo.land('T2', `${SPEC}#AC2`, 'passed-before');
  repo.land('T3', `${SPEC}#AC3`, 'unchecked');
  repo.write({ [PLAN]: `- [x] T4 By hand\n  - spec: ${SPEC}#AC4\n- [ ] T5 To do\n  - spec: ${SPEC}#AC5,AC6\n` });
  expect(await repo.standings()).toBe('tested built unchecked ticked planned planned unplanned');
});

test('a commit of a version that had no challenge is only built', async () => {
  const repo = repository(criteria('a'));
  repo.land('T1', `${SPEC}#AC1`, 'own-check');
  expect(await repo.standings()).toBe('built');
});

test('an edit makes a criterion stale until a newer task cites it, and voids the older proof', async () => {
  const repo = repository(criteria('Locks after five.', 'Stays.'));
  repo.land('T1', `${SPEC}#AC1,AC2`);
  repo.write({ [SPEC]: criteria('Locks after three.', 'Stays.') });
  expect(await repo.standings()).toBe('stale tested');
  repo.write({ [PLAN]: `- [ ] T2 Three\n  - spec: ${SPEC}#AC1\n` });
  expect(await repo.standings()).toBe('planned tested');
  repo.write({ [PLAN]: `- [x] T2 Three\n  - spec: ${SPEC}#AC1\n` });
  expect(await repo.standings()).toBe('ticked tested');
  repo.land('T2', `${SPEC}#AC1`, 'general');
  expect(await repo.standings()).toBe('built tested');
});

test('a task that cites only the spec covers what it then held, and tests no single criterion', async () => {
  const repo = repository(criteria('a', 'b', 'c'));
  repo.land('T1', SPEC);
  repo.write({ [SPEC]: criteria('a', 'b, edited', 'c', 'new'), [PLAN]: `- [ ] T2 C\n  - spec: ${SPEC}#AC3\n` });
  expect(await repo.standings()).toBe('built stale planned unplanned');
});

test('a spec with no criteria is traced whole, also after a move to another folder', async () => {
  const repo = repository('# Ops\n\nKeep it\nhealthy.\n');
  repo.land('T1', SPEC);
  repo.write({ 'specs/done/.keep': '' });
  repo.git('mv', SPEC, 'specs/done/a.md');
  expect(await repo.standings()).toBe('tested');
  repo.write({ 'specs/done/a.md': '# Ops\n\nKeep it fast.\n' });
  expect(await repo.standings()).toBe('stale');
});

test('parts of a criterion can be cited one by one, or together', async () => {
  const repo = repository('- AC1.1: a\n- AC1.2: b\n- AC2a: c\n- AC20: d\n');
  repo.write({ [PLAN]: `- [ ] T1 A\n  - spec: ${SPEC}#AC1.2, AC2\n` });
  expect(await repo.standings()).toBe('unplanned planned planned unplanned');
});

test('a dropped task counts again only once it lands again, or its revert is reverted', async () => {
  const repo = repository(criteria('a'));
  repo.land('T1', `${SPEC}#AC1`);
  repo.commit(`This reverts commit ${'0'.repeat(40)}.\n\nVralphy-Reverts: T1`);
  expect(await repo.standings()).toBe('unplanned');
  repo.land('T1', `${SPEC}#AC1`, 'general');
  expect(await repo.standings()).toBe('built');
  repo.git('revert', '--no-edit', 'HEAD');
  expect(await repo.standings()).toBe('unplanned');
  repo.git('revert', '--no-edit', 'HEAD');
  expect(await repo.standings()).toBe('built');
});

test('a squash that keeps the messages keeps the evidence of each task apart', async () => {
  const repo = repository(criteria('a', 'b'));
  const first = `* One\n\nVralphy-Spec: ${SPEC}#AC1\nVralphy-Proof: challenged\nVralphy-Task: T1`;
  repo.commit(`${first}\n\n* Two\n\nVralphy-Spec: ${SPEC}#AC2\nVralphy-Task: T2`);
  expect(await repo.standings()).toBe('tested built');
  // As a browser sends it.
  const message = repo.git('log', '--format=%B').replaceAll('\n', '\r\n');
  repo.git('commit', '--amend', '--cleanup=verbatim', '-m', message);
  expect(await repo.standings()).toBe('tested built');
});

test('a squash of a task and its drop leaves it dropped, unless it landed again', async () => {
  const repo = repository(criteria('a', 'b'));
  const landing = (n) => `* Work\n\nVralphy-Spec: ${SPEC}#AC${n}\nVralphy-Task: T${n}`;
  const drop = (n) => `* Revert\n\nVralphy-Reverts: T${n}`;
  repo.commit([landing(1), drop(1), landing(2), drop(2), landing(2)].join('\n\n'));
  expect(await repo.standings()).toBe('unplanned built');
});

test("git's own squash, which indents the messages and puts the newest first, keeps the evidence", async () => {
  const repo = repository(criteria('a', 'b'));
  const base = repo.commit('Base');
  repo.land('T1', `${SPEC}#AC1`);
  repo.land('T2', `${SPEC}#AC2`);
  const tip = repo.commit('Vralphy-Reverts: T2');
  repo.git('reset', '--hard', base);
  repo.git('merge', '--squash', tip);
  repo.git('commit', '--no-edit');
  expect(await repo.standings()).toBe('tested unplanned');
});

test("a drop leaves alone an older plan's task with the same id", async () => {
  const repo = repository(criteria('a', 'b'));
  repo.land('T1', `${SPEC}#AC1`);
  repo.land('T1', `${SPEC}#AC2`);
  repo.commit('Vralphy-Reverts: T1');
  expect(await repo.standings()).toBe('tested unplanned');
});

test('formatting is no part of a criterion, and operators are', () => {
  const normalized = (text) => readCriteria(text)[0].normalizedText;
  const plain = normalized('- [ ] AC1: It pays *all* of "a + b" to user_id.\n  - at once\n');
  expect(normalized('\uFEFF1. [x] **AC-01** It pays _all_ of “a + b”\r\n   to `user_id`.\r\n   * at once.\r\n')).toBe(
    plain,
  );
  expect(normalized('- AC1: It pays all of "a - b" to user_id.\n  - at once\n')).not.toBe(plain);
});
