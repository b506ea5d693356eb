import { describe, expect, test } from 'vitest';
import { changedWork } from '../../src/plan/diff.ts';
import { mergeBuilderEdits, mergePlannerEdits, rebaseEdits } from '../../src/plan/merge.ts';
import { parsePlan } from '../../src/plan/parse.ts';
import { identityOf } from '../../src/plan/task-identity.ts';

const ids = { highestUsed: 3, isLanded: (id) => id === 'T1' };

describe.each(['doubt', 'dispute'])('a %s', (name) => {
  const read = (body) => parsePlan(`- [ ] T1 Pin a note\n${body}\n- [ ] T2 Next\n`).tasks[0];
  const Name = name[0].toUpperCase() + name.slice(1);

  test.each([
    `  - ${name}: no browser here`,
    `  * ${name.toUpperCase()}: no browser here`,
    `  + **${Name}:** no browser here`,
    `  1. **${Name}**: no browser here`,
    `  - **${Name}: no browser here**`,
    `  - \`${name}:\` no browser here`,
    `  - ${Name} 1: no browser here`,
    `  • ${Name}: no browser here`,
    `  – ${Name}: no browser here`,
    `\t- ${name}: no browser here\r`,
    `  ${Name}: no browser\n  here`,
    `  - ${name}: no\n    browser\n    here`,
    `  - ${name}: no browser\n  here`,
    `  - ${name}: no browser\nhere`,
    `  - ${name}:\n    no browser\n    here`,
    `  - [ ] A step\n    - ${name}: no browser here`,
  ])('is read from %j', (body) => {
    expect(read(body)).toMatchObject({ state: 'open', [`${name}s`]: ['no browser here'] });
  });

  test('may be one of a list, and ends where a field or a note starts', () => {
    const task = read(
      `  - ${Name}s:\n    - one\n      wraps\n    - two\n  - ${name}: three\n  check: \`ls\`\n  - A note`,
    );
    expect(task).toMatchObject({ [`${name}s`]: ['one wraps', 'two', 'three'], checks: ['ls'] });
  });

  test.each([
    `  - ${name}: none`,
    `  - ${Name}s: N/A`,
    `  - ${name}s:\n    - None.`,
    `  - ${name}:`,
    `  - No ${name}: fine`,
  ])('is not read from %j', (body) => expect(read(body)[`${name}s`]).toEqual([]));

  const TEXT = '- [ ] T2 Pin\n  - check: `node pin.js`\n- [ ] T3 Sort\n';
  const stated = TEXT.replace('pin.js`\n', `pin.js\`\n  - ${name}: no browser here\n`);

  test('under the own task is kept, and changes neither the claim nor the task', () => {
    const given = parsePlan(TEXT);
    const merged = mergeBuilderEdits(given, stated.replace('[ ] T2', '[x] T2'), 'T2', ids);
    expect(merged).toMatchObject({ claim: { kind: 'done' }, plan: { text: stated }, putBack: [] });
    expect(mergeBuilderEdits(given, stated, 'T2', ids)).toMatchObject({
      claim: { kind: 'none' },
      plan: { text: stated },
    });
    expect(identityOf(merged.plan.tasks[0])).toEqual(identityOf(given.tasks[0]));
    expect(changedWork(given, merged.plan)).toBeNull();
  });

  test('may be taken back by a later attempt at that task, and not by the builder of another', () => {
    expect(mergeBuilderEdits(parsePlan(stated), TEXT, 'T2', ids).plan.text).toBe(TEXT);
    expect(mergeBuilderEdits(parsePlan(stated), TEXT, 'T3', ids).plan.text).toBe(stated);
  });

  test("of a worker joins others' changes to the plan", () => {
    const current = parsePlan(`${TEXT}- [ ] T4 More\n`);
    expect(rebaseEdits(parsePlan(TEXT), parsePlan(stated), current).text).toBe(`${stated}- [ ] T4 More\n`);
  });
});

test("a builder cannot dispute another's task", () => {
  const text = '- [ ] T2 Pin\n- [ ] T3 Sort\n';
  expect(mergeBuilderEdits(parsePlan(text), `${text}  - dispute: wrong\n`, 'T2', ids)).toMatchObject({
    plan: { text },
    putBack: ['Undid a change to the dispute: of T3.'],
  });
});

describe.each([
  ['removing the line', '- [x] T1 Store\n- [ ] T2 Pin\n'],
  ['pruning the task', '- [ ] T2 Pin\n'],
])("a finished task's doubt, by %s,", (_, settled) => {
  const given = parsePlan('- [x] T1 Store\n  - doubt: never ran on Windows\n- [ ] T2 Pin\n');

  test('is not settled by a builder or a planner', () => {
    for (const merged of [mergeBuilderEdits(given, settled, 'T2', ids), mergePlannerEdits(given, settled, ids)]) {
      expect(merged).toMatchObject({ plan: { text: given.text }, putBack: [expect.stringContaining('doubt')] });
    }
  });

  test('is settled by the user, even as the plan moves on', () => {
    const current = parsePlan(`${given.text}- [ ] T3 More\n`);
    expect(rebaseEdits(given, parsePlan(settled), current).text).toBe(`${settled}- [ ] T3 More\n`);
  });
});
