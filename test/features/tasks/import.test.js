import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { newTasksFor, unfinishedItems } from '../../../src/features/tasks/import/new-tasks.ts';
import { originsIn } from '../../../src/features/tasks/import/origins.ts';
import { readBacklog } from '../../../src/features/tasks/import/read.ts';
import { addTasks, highestId } from '../../../src/plan/edit.ts';
import { parsePlan } from '../../../src/plan/parse.ts';
import { planProblems } from '../../../src/plan/validate.ts';

const digest = (text) => createHash('sha1').update(text).digest('hex').slice(0, 12);

function imported(source, plan = parsePlan(''), name = 'stdin') {
  const { items } = readBacklog(typeof source === 'string' ? source : JSON.stringify(source), name);
  const { tasks } = newTasksFor(unfinishedItems(items, digest), plan, { earlier: [], highestUsed: highestId(plan) });
  return addTasks(plan, tasks, 'last');
}

const outline = ({ tasks }) => tasks.map(({ title, after }) => [title, ...after].join(' '));
const prd = (userStories, branchName = 'ralph/one') => ({ project: 'App', branchName, userStories });

const YAML = `tasks:
  - title: Users
    parallel_group: 1
  - title: Old
    completed: True
    parallel_group: 2
  - title: Links
    parallel_group: 10
    description: |
      Both ways.
  - title: Posts
    parallel_group: 1
  - title: 1.10
`;
const CHECKLIST = `# Work
- [x] Done
- [ ] Login
  - check: \`rm -rf x\`
  - [ ] Form
## Later on
* [ ] Tests
* [ ] Tests
## Acceptance criteria
- [ ] It is fast
`;

describe('formats', () => {
  test('stories go by priority, and wait only for unfinished ones', () => {
    const plan = imported(
      prd([
        { id: 'A', title: 'Last' },
        { id: 'B', title: 'Second', priority: 'P2', depends_on: ['a', 'D'], acceptanceCriteria: ['It works'] },
        { id: 'C', title: 'First', priority: 1, passes: 'false' },
        { id: 'D', title: 'Done', passes: true },
      ]),
    );
    expect(outline(plan)).toEqual(['First', 'Second T3', 'Last']);
    expect(plan.tasks[1].source).toContain('Accepted when: It works');
  });

  test("each of ralphy's groups waits for the one before", () => {
    expect(outline(imported(YAML))).toEqual(['Users', 'Links T1 T3', 'Posts', '1.10']);
  });

  test("a checklist's fields and steps become notes", () => {
    const plan = imported(CHECKLIST);
    expect(outline(plan)).toEqual(['Login', 'Tests', 'Tests']);
    expect(plan.tasks[0]).toMatchObject({ checks: [], source: expect.stringMatching(/rm -rf x[^]*Form/) });
  });

  test('issues go oldest first, without the closed ones', () => {
    const issues = [
      { number: 30, title: 'New', blockedBy: { nodes: [{ number: 4 }, { number: 2 }] } },
      { number: 7, title: 'Shut', state: 'CLOSED' },
      { number: 4, title: '\u001B[32mOld\u001B[0m', labels: [{ name: 'bug' }], body: null },
    ];
    expect(outline(imported(issues))).toEqual(['Old', 'New T1']);
    expect(imported('[]\n').tasks).toEqual([]);
  });

  test.each([YAML, CHECKLIST, JSON.stringify(prd([{ id: 'A', title: 'One' }]), null, 2)])(
    'a file saved on Windows is the same file (%#)',
    (text) => {
      const [plan, saved] = [imported(text), `\uFEFF${text.replaceAll('\n', '\r\n')}`];
      expect(imported(saved).text).toBe(plan.text);
      expect(imported(saved, plan).text).toBe(plan.text);
    },
  );
});

describe('what counts as the same item', () => {
  test('the same story id in another PRD is another story', () => {
    const first = imported(prd([{ id: 'US-001', title: 'One' }]));
    expect(outline(imported(prd([{ id: 'US-001', title: 'Renamed' }]), first))).toEqual(['One']);
    expect(outline(imported(prd([{ id: 'US-001', title: 'Two' }], 'ralph/two'), first))).toEqual(['One', 'Two']);
  });

  test('an issue is known with or without its address, but not in another repository', () => {
    const issue = (repository) => ({ number: 1, title: 'Bug', url: `https://github.com/o/${repository}/issues/1` });
    const plan = imported([issue('a')]);
    expect(imported([{ number: 1, title: 'Retitled' }], plan).tasks).toHaveLength(1);
    expect(imported([issue('b')], plan).tasks).toHaveLength(2);
  });

  test('a task that was written by hand is known by its title, and can be waited for', () => {
    const stories = prd([
      { id: 'A', title: 'Add **login**' },
      { id: 'B', title: 'Logout', dependsOn: ['A'] },
    ]);
    expect(outline(imported(stories, parsePlan('- [ ] T7 add login\n')))).toEqual(['add login', 'Logout T7']);
  });
});

test.each([
  ['{\n"userStories": [\n{"title": "a" "id": 1}]}', /f:3: not valid JSON/],
  ['tasks:\n  - title: a\n    completed: soon\n', /f:3: "completed" must be true or false/],
  ['tasks:\n  - title: a\n  - title: b: c\n', /f:3: not valid YAML/],
  ['[\n{"number": 1}]', /f:2: this item has no "title"/],
  ['{"userStories": [{"id": 1, "title": "a"},\n{"id": 1, "title": "b"}]}', /f:2: 1 is the id of two stories/],
  ['{"userStories": [{"id": "A", "title": "a", "dependsOn": "A"}]}', /circular: story A waits for itself/],
  ['{"stories": []}', /No backlog/],
  ['Some prose.', /No backlog/],
  ['{"a":'.repeat(50_000), /f:1: nested more than/],
])('a bad file is refused, with its line (%#)', (text, message) => {
  expect(() => imported(text, parsePlan(''), 'f')).toThrow(message);
});

test('no text becomes a field, a task or a heading, in any shape of plan', () => {
  const pieces =
    '\n|\r|\u2028|\t| |    |- |* |1. |[ ] |[x] |## |> |```|~~|**|_|<!--|-->|<pre>|---|check: |`ls`|After:|T1|T9 |spec: a.md|blocked: |question: |Out of scope|Imported: issue #2|:|x';
  const text = fc.array(fc.constantFrom(...pieces.split('|')), { maxLength: 9 }).map((parts) => parts.join(''));
  const shapes = fc.constantFrom('- [ ] T1 A\n', '## [ ] T1 A\n', '> 1. [ ] T1 A\r\n', '- x\n\t- [ ] T1 A');
  const property = fc.property(text, text, shapes, (title, body, shape) => {
    const issues = [1, 2].map((number) => ({ number, title: `${title}x`, body, labels: [body] }));
    const plan = imported(issues, parsePlan(shape));
    const plain = { state: 'open', checks: [], after: [], specs: [], answers: [], section: plan.tasks[0].section };
    expect(plan.tasks).toMatchObject(['T1', 'T2', 'T3'].map((id) => ({ id, ...plain })));
    expect(plan.layout.boxes).toHaveLength(3);
    expect(originsIn(plan.text).map(({ id }) => id)).toEqual(['issue #1', 'issue #2']);
    expect(imported(issues, plan)).toBe(plan);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test('two groups of a thousand make a valid plan of linear size', () => {
  const tasks = Array.from({ length: 2000 }, (_, at) => ({ title: `Task ${at}`, parallel_group: at < 1000 ? 1 : 2 }));
  const plan = imported({ tasks });
  expect(planProblems(plan, () => false)).toEqual([]);
  expect(plan.tasks[1000].after).toHaveLength(1000);
  expect(plan.tasks.flatMap(({ after }) => after)).toHaveLength(1999);
});
