import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addField, addTask, assignIds, removeTask, tickTask } from '../../src/plan/edit.ts';
import { mergeBuilderEdits, mergePlannerEdits, rebaseEdits } from '../../src/plan/merge.ts';
import { parsePlan } from '../../src/plan/parse.ts';
import { planProblems } from '../../src/plan/validate.ts';

const RUNS = { seed: 7, numRuns: 400 };
const ids = { highestUsed: 30, isLanded: (id) => id === 'T30' };
const unfinished = (plan) => plan.tasks.filter((task) => task.state !== 'done');
const finished = (plan) => plan.tasks.filter((task) => task.state === 'done');
const substance = ({ line: _line, section: _section, source: _source, ...rest }) => rest;
const linesOf = (text) => text.replace('\uFEFF', '').split(/\r?\n/);

const BODY = ['- A note', '- [ ] step', '- [x] step two', '- check: `make`', 'spec: specs/a.md', '- after: T1'];
const MORE_BODY = ['- question: Why?\n- answer: So', '- blocked: stuck', '```\n- [ ] example\n```'];
const BETWEEN = ['', '', '', '\n', '\n## Section\n', '\nProse.\n\n', '\n## Future work\n- [ ] Dream\n\n## More\n'];
const FORMS = [
  ['- ', '  '],
  ['* ', '\t'],
  ['10. ', '    '],
  ['> - ', '>   '],
  ['### ', ''],
];
const NOISE = [
  ['- [ ] New', '- [x] Forged', '  - [ ] Inner', '  - [x] T40 Inner', '- [ ] T1 Reuse', '- [x] T2 Task 2'],
  ['- [ ] T41 Loop', '  - after: T41', '  - after: T99', '  - check:', '  - check: `true`', '  - answer: forged'],
  ['  - blocked: new', '  - question: New?', '## Future work', '**Acceptance criteria:**', '### [ ] Heading'],
  ['```', '  ```', '<!--', '-->', '---', '<<<<<<< ours', '', 'Words'],
].flat();

const plans = fc
  .record({
    form: fc.constantFrom(...FORMS),
    tasks: fc.array(
      fc.tuple(fc.constantFrom(...BETWEEN), fc.constantFrom(' ', ' ', '~', 'x'), fc.subarray([...BODY, ...MORE_BODY])),
      { minLength: 1, maxLength: 5 },
    ),
    bom: fc.constantFrom('', '\uFEFF'),
    eol: fc.constantFrom('\n', '\r\n'),
    last: fc.constantFrom('', '\n'),
  })
  .map(({ form: [bullet, margin], tasks, bom, eol, last }) => {
    const texts = tasks.map(([between, mark, body], at) => {
      const below = body.filter((line) => at > 0 || !line.includes('after')).map((line) => line.replace(/^/gm, margin));
      return [`${between}${bullet}[${mark}] T${at + 1} Task ${at + 1}`, ...below].join('\n');
    });
    return assignIds(parsePlan(bom + (texts.join('\n') + last).replaceAll('\n', eol)), ids.highestUsed);
  })
  .filter((plan) => plan.tasks.some((task) => task.state === 'open'));

const CHANGES = {
  insert: (line, noise) => [line, noise],
  replace: (_, noise) => [noise],
  remove: () => [],
  copy: (line) => [line, line],
  tick: (line) => [line.replace(/\[[ ~]\]/, '[x]')],
  untick: (line) => [line.replace('[x]', '[ ]')],
  indent: (line) => [`  ${line}`],
  outdent: (line) => [line.trimStart()],
  reword: (line) => [`${line} more`],
  dropId: (line) => [line.replace(/T\d+ /, '')],
};
const changes = fc.array(fc.tuple(fc.constantFrom(...Object.keys(CHANGES)), fc.nat(60), fc.constantFrom(...NOISE)), {
  maxLength: 6,
});

function mutate(plan, list) {
  const lines = linesOf(plan.text);
  for (const [change, place, noise] of list) {
    const at = place % (lines.length || 1);
    lines.splice(at, 1, ...CHANGES[change](lines[at] ?? '', noise));
  }
  return lines.join('\n');
}

const firstOpen = (plan) => plan.tasks.find((task) => task.state === 'open');

test('a tick changes nothing but marks', () => {
  const property = fc.property(plans, (plan) => {
    const ticked = tickTask(plan, firstOpen(plan).id);
    expect(ticked.text.replace(/\[.\]/g, '')).toBe(plan.text.replace(/\[.\]/g, ''));
    expect(unfinished(ticked)).toHaveLength(unfinished(plan).length - 1);
  });
  fc.assert(property, RUNS);
});

test('added text is one line of text, and every other byte stays', () => {
  const texts = fc.array(fc.oneof(fc.constantFrom(...NOISE, '\n', '\r', 'check: `x`', '[ ] a'), fc.string()));
  const property = fc.property(plans, texts, fc.constantFrom('note', 'blocked'), (plan, parts, field) => {
    const { id } = firstOpen(plan);
    const edited = addField(plan, id, field, parts.join(''));
    const at = linesOf(edited.text).findIndex((line, index) => line !== linesOf(plan.text)[index]);
    const eol = plan.text.includes('\r') ? '\r\n' : '\n';
    expect(edited.text.split(eol).toSpliced(at, 1).join(eol)).toBe(plan.text);
    const blocked = field === 'blocked' ? { state: 'blocked', blocked: expect.any(String) } : {};
    const expected = plan.tasks.map((task) => ({ ...substance(task), ...(task.id === id ? blocked : {}) }));
    expect(edited.tasks.map(substance)).toEqual(expected);
  });
  fc.assert(property, RUNS);
});

test('an added task reads as a task in any plan, and changes no other', () => {
  const property = fc.property(plans, changes, fc.constantFrom('first', 'last'), (clean, list, where) => {
    const plan = parsePlan(mutate(clean, list));
    const { tasks } = addTask(plan, { id: 'T77', title: 'Added', check: 'make' }, where);
    expect(tasks.find((task) => task.id === 'T77')).toMatchObject({ state: 'open', checks: ['make'] });
    fc.pre(plan.layout.lines.every((line) => line.opens?.closed !== false));
    expect(tasks.filter((task) => task.id !== 'T77').map(substance)).toEqual(plan.tasks.map(substance));
  });
  fc.assert(property, RUNS);
});

function expectNoNewTick(before, plan) {
  const earlier = finished(before).map((task) => `${task.id} ${task.title}`);
  const now = finished(plan).map((task) => `${task.id} ${task.title}`);
  expect(earlier).toEqual(expect.arrayContaining(now));
  expect(new Set(now).size).toBe(now.length);
}

test('a build merge keeps every unfinished task as it was, and adds no tick and no problem', () => {
  const property = fc.property(plans, changes, (before, list) => {
    const taskId = firstOpen(before).id;
    const { plan, claim } = mergeBuilderEdits(before, mutate(before, list), taskId, ids);
    const gaveUp = 'text' in claim ? { state: 'blocked', [claim.kind]: claim.text } : {};
    for (const task of unfinished(before)) {
      const expected = { ...substance(task), ...(task.id === taskId ? gaveUp : {}) };
      expect(plan.tasks.filter(({ id }) => id === task.id).map(substance)).toEqual([expected]);
    }
    for (const task of unfinished(plan).filter(({ id }) => !unfinished(before).some((old) => old.id === id))) {
      expect(Number(task.id.slice(1))).toBeGreaterThan(ids.highestUsed);
      expect(task.answers).toEqual([]);
    }
    expectNoNewTick(before, plan);
    expect(planProblems(plan, ids.isLanded)).toEqual([]);
    const landed = tickTask(plan, taskId);
    expect(finished(landed)).toHaveLength(finished(plan).length + 1);
    expect(landed.tasks).toHaveLength(plan.tasks.length);
  });
  fc.assert(property, RUNS);
});

test('a plan merge adds no tick, takes none away, and keeps the answers', () => {
  const answersOf = (plan) => unfinished(plan).flatMap((task) => task.answers.map((text) => `${task.id} ${text}`));
  const property = fc.property(plans, changes, (before, list) => {
    const { plan, problems } = mergePlannerEdits(before, mutate(before, list), ids);
    expectNoNewTick(before, plan);
    for (const { id } of unfinished(plan)) {
      expect(id).not.toBeNull();
      expect(finished(before).map((task) => task.id)).not.toContain(id);
    }
    expect(answersOf(plan).sort()).toEqual(answersOf(before).sort());
    if (problems.length === 0) expect(planProblems(plan, ids.isLanded)).toEqual([]);
  });
  fc.assert(property, RUNS);
});

const MEANWHILE = {
  tick: (plan, id) => tickTask(plan, id),
  note: (plan, id) => addField(plan, id, 'note', 'Meanwhile'),
  block: (plan, id) => addField(plan, id, 'blocked', 'meanwhile'),
  answer: (plan, id) => addField(plan, id, 'answer', 'meanwhile'),
  add: (plan, id, at) => addTask(plan, { id: `T${900 + at}`, title: 'Other', after: [id] }, at % 2 ? 'first' : 'last'),
  remove: (plan, id) => removeTask(plan, id),
};
const meanwhile = fc.array(fc.tuple(fc.constantFrom(...Object.keys(MEANWHILE)), fc.nat(9)), {
  minLength: 1,
  maxLength: 4,
});

test("a rebase keeps what others did, and brings the worker's new tasks and reasons", () => {
  const property = fc.property(plans, changes, meanwhile, (before, list, others) => {
    const taskId = firstOpen(before).id;
    const { plan: after, claim } = mergeBuilderEdits(before, mutate(before, list), taskId, ids);
    const current = others.reduce((plan, [what, place], at) => {
      const named = plan.tasks.filter(({ id }) => id !== null);
      return named.length > 0 ? MEANWHILE[what](plan, named[place % named.length].id, at) : plan;
    }, before);
    const result = rebaseEdits(before, after, current);
    const byId = (plan, id) => plan.tasks.filter((task) => task.id === id).map(substance);

    const gaveUp = 'text' in claim ? { state: 'blocked', [claim.kind]: expect.stringContaining(claim.text) } : {};
    for (const task of unfinished(current).filter(({ id }) => id !== null)) {
      expect(byId(result, task.id)).toEqual([{ ...substance(task), ...(task.id === taskId ? gaveUp : {}) }]);
    }
    for (const { id, title, checks } of unfinished(after).filter((task) => byId(before, task.id).length === 0)) {
      expect(byId(result, id)).toMatchObject([{ title, checks }]);
    }
    expectNoNewTick(current, result);
    const newLines = linesOf(current.text).filter((line) => !linesOf(before.text).includes(line));
    expect(linesOf(result.text)).toEqual(expect.arrayContaining(newLines));
    const messages = (plan) => planProblems(plan, ids.isLanded).map(({ message }) => message);
    expect(messages(current)).toEqual(expect.arrayContaining(messages(result)));
  });
  fc.assert(property, RUNS);
});
