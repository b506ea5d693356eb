import { describe, expect, test } from 'vitest';
import { planObstacle } from '../../src/config/read-plan.ts';
import { checklistFor, hasBoxes } from '../../src/features/prompt/checklist.ts';
import { carryAnnotations, withTicksOf } from '../../src/plan/annotations.ts';
import { contextOf } from '../../src/plan/context.ts';
import { readCriteria } from '../../src/plan/criteria.ts';
import { addField, addTask, assignIds, tickTask, unblock } from '../../src/plan/edit.ts';
import { callsFor, groupsOf } from '../../src/plan/groups.ts';
import { mergeBuilderEdits } from '../../src/plan/merge.ts';
import { parsePlan } from '../../src/plan/parse.ts';
import { describeReading } from '../../src/plan/task-counts.ts';
import { FEATURES, KIRO, OPENSPEC, SPEC_KIT } from '../support/tool-lists.js';

const NO_HISTORY = { highestUsed: 0, isLanded: () => false };
const numbered = (text, path) => assignIds(parsePlan(text, path), 0);
const states = (text) => parsePlan(text).tasks.map(({ title, state }) => `${state}: ${title}`);

describe('a heading with steps', () => {
  const STEPS = '### Task 3: Spinner\n- [ ] Add a flag\n- [ ] Show it\n';

  test('is one task, whose boxes are ticked together', () => {
    const plan = numbered(STEPS);
    expect(plan.tasks.map(({ id }) => id)).toEqual(['T3']);
    expect(tickTask(plan, 'T3').text).toBe('### T3 Task 3: Spinner\n- [x] Add a flag\n- [x] Show it\n');
    expect(describeReading(plan)).toEqual(['Read 1 heading as a task each, from line 1, with 2 boxes as their steps.']);
  });

  test('is claimed by ticking all its steps, and stays open until it lands', () => {
    const given = numbered(STEPS);
    const { plan, claim } = mergeBuilderEdits(given, given.text.replaceAll('[ ]', '[x]'), 'T3', NO_HISTORY);
    expect([claim.kind, plan.text]).toEqual(['done', given.text]);
    expect(mergeBuilderEdits(given, given.text.replace('[ ]', '[x]'), 'T3', NO_HISTORY).claim.kind).toBe('none');
  });

  test('takes the place of its line in a closing index', () => {
    const plan = numbered(`${STEPS}\n## Checklist\n- [ ] Task 3: Spinner\n`);
    expect(plan.tasks).toHaveLength(1);
    expect(tickTask(plan, 'T3').text).not.toContain('[ ]');
  });
});

test.each([
  ['open criteria', '**Acceptance criteria:**\n- [ ] An old code is refused\n'],
  ['a status', '**Status:** Not started\n'],
])('a heading with only %s is unfinished work', (_, body) => {
  const text = `## Task 1: Cart\n- [x] Add the cart\n## Task 2: Coupons\n${body}`;
  expect(states(text)).toEqual(['done: Task 1: Cart', 'open: Task 2: Coupons']);
  const done = tickTask(numbered(text), 'T2');
  expect(done.tasks.map(({ state }) => state)).toEqual(['done', 'done']);
  expect(parsePlan(withTicksOf(done, parsePlan(text))).tasks.map(({ state }) => state)).toEqual(['done', 'done']);
});

test('headings with ids and criteria stay tasks when another box gets an id', () => {
  const plan = numbered('## Set up\n- [ ] Read it\n## Work\n### T001: Cart\n**Acceptance**:\n- [ ] It adds up\n');
  expect(plan.tasks.map(({ id, title }) => `${id} ${title}`)).toEqual(['T2 Read it', 'T1 Cart']);
});

test("a task's context has its feature, its spec, the sentences and the criteria", () => {
  const plan = parsePlan(
    '## Feature 1: Cart\nOne cart each.\n- [ ] Add it\n## Feature 2: Coupons\n**Spec**: `specs/coupons.md`\nCase is ignored.\n### Tasks\n- [ ] Use the default\n### Acceptance criteria\n- [ ] An old code is refused\n',
  );
  const { text, specs } = contextOf(plan, plan.tasks.at(-1));
  expect(text).toMatch(/Feature 2: Coupons[^]*Case is ignored[^]*An old code is refused/);
  expect([text.includes('One cart'), specs]).toEqual([false, [{ path: 'specs/coupons.md', criteria: [] }]]);
});

test.each(['**Manual steps:**\n- [ ] Ring the bank', '## Themes (Optional)\n- [ ] Dark', '- [ ] Dark (deferred)'])(
  'work that is set aside is passed over, and a plan with nothing else says why: %s',
  (aside) => {
    const plan = parsePlan(`# Plan\n\n## Now\n- [ ] Pay\n\n${aside}\n`);
    expect([plan.tasks.length, plan.passedOver.length]).toEqual([1, 1]);
    const only = parsePlan(`# Plan\n\n${aside}\n`);
    expect(planObstacle(only, () => false).message).toMatch(/Passed over 1 box.*line [34]/);
  },
);

test('a task that a section lists as blocked is parked with that reason', () => {
  const { tasks } = parsePlan(
    '## Tasks\n- [ ] Send the mail\n- [ ] Pay\n## Blocked\n- Send the mail: we have no key\n',
  );
  expect(tasks.map(({ state }) => state)).toEqual(['blocked', 'open']);
  expect(tasks[0].blocked).toContain('we have no key');
});

test.each(['Fix a bug.\n\n- [ ] Did I see it work?\n', 'Fix a bug.\n\nBefore you commit:\n- [ ] The tests pass\n'])(
  "a prompt's self-checks are no checklist: %j",
  (prompt) => {
    expect([hasBoxes(prompt), checklistFor(prompt, '', null)]).toEqual([false, '# Checklist\n\n']);
    expect(hasBoxes(`${prompt}\n## Tasks\n- [ ] Add a page\n`)).toBe(true);
  },
);

test('colour codes hide neither a task nor a criterion in silence', () => {
  const coloured = (line) => `\u001B[31m${line}\u001B[0m\n`;
  const plan = parsePlan(`- [ ] One\n\n${coloured('- [ ] Two')}`);
  expect(planObstacle(plan, () => false).message).toMatch(/:3: .*colour codes/);
  expect(readCriteria(`- AC1: One.\n${coloured('- AC2: Two.')}`)).toHaveLength(2);
});

test('a no-break space does not merge two criteria', () => {
  expect(readCriteria('- AC1: One.\n-\u00A0AC2:\u00A0Two.\n').map(({ id }) => id)).toEqual(['AC1', 'AC2']);
});

describe("a tool's list", () => {
  const ways = {
    CRLF: (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    stars: (text) => text.replace(/^( *)- /gm, '$1* '),
    'no-break spaces': (text) => text.replaceAll('] ', ']\u00A0'),
    'trailing spaces': (text) => text.replaceAll('\n', '  \n'),
  };
  const reading = (text, path) => {
    const plan = parsePlan(text, path);
    return [plan.tasks.map(({ id, after, specs }) => ({ id, after, specs })), groupsOf(plan)];
  };

  test.each(Object.keys(ways))('is read the same with %s', (way) => {
    for (const path of [SPEC_KIT, OPENSPEC, KIRO])
      expect(reading(ways[way](FEATURES[path]), path)).toEqual(reading(FEATURES[path], path));
  });

  test('that uses an id twice loses neither task, and ticks each in its own line', () => {
    const author = parsePlan('## 1. Work\n- [ ] 1.1 First\n- [ ] 1.1 Second\n', OPENSPEC);
    const plan = assignIds(author, 0);
    expect(plan.tasks.map(({ id }) => id)).toEqual(['1.1', 'T2']);
    expect(withTicksOf(tickTask(plan, 'T2'), author)).toBe('## 1. Work\n- [ ] 1.1 First\n- [x] 1.1 Second\n');
  });

  test('of 94 boxes takes at most 25 calls, and each test is in the call that makes it pass', () => {
    let number = 0;
    const boxes = (count, text) =>
      Array.from({ length: count }, () => `- [ ] T${String(++number).padStart(3, '0')} ${text}\n`).join('');
    const story = (n) =>
      `## Phase ${n + 1}: User Story ${n}\n### Tests (must FAIL first)\n${boxes(3, `[P] [US${n}] Contract test`)}### Implementation\n${boxes(9, `[US${n}] Build a part`)}`;
    const text = `## Phase 1: Setup\n${boxes(14, 'Set up')}${[1, 2, 3, 4, 5, 6].map(story).join('')}## Phase 8: Polish\n${boxes(8, 'Tidy')}`;
    const plan = parsePlan(text, SPEC_KIT);
    expect(plan.tasks).toHaveLength(94);
    expect(callsFor(plan)).toBeLessThanOrEqual(25);
    const tests = plan.list.tasks.filter(({ passesWith }) => passesWith);
    expect(tests).toHaveLength(18);
    for (const { task, passesWith } of tests)
      expect(groupsOf(plan).find((ids) => ids.includes(task.id))).toContain(passesWith.task.id);
  });
});

test("annotations follow their tasks through the author's edits", () => {
  const earlier = parsePlan('- [ ] Pay\n  - blocked: no bank\n- [ ] Ship\n- [ ] Wrap\n', 'todo.md');
  let annotated = addField(unblock(assignIds(earlier, 0), 'T1'), 'T2', 'question', 'By sea?');
  annotated = addTask(addField(annotated, 'T3', 'note', 'Paper'), { id: 'T4', title: 'Ours' }, 'last');
  const present = parsePlan('- [ ] New\n- [ ] Ship\n  - fast\n- [x] Pay\n  - blocked: no bank\n', 'todo.md');
  expect(carryAnnotations(earlier, annotated, present).text).toBe(
    '- [ ] New\n- [ ] T2 Ship\n  - fast\n  - question: By sea?\n- [x] T1 Pay\n- [ ] T4 Ours\n',
  );
});
