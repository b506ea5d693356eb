import { groupBy } from '../../formats/group-by.ts';
import { clip } from '../../formats/text.ts';
import { counted, fenced, listed, paragraphs } from '../../formats/wording.ts';
import type { Problem } from '../../plan/validate.ts';
import { extensionsSection, guideSection, type ProjectContext } from '../../run/briefing/project-context.ts';
import type { SpecChange } from '../report/spec-changes.ts';
import { changesSection } from './changes-section.ts';

const MOST_SPECS_NAMED = 100;
const MOST_PROBLEMS = 10;
const GAP_CHARS = 2000;

const EXAMPLE_TASK = `- [ ] T2 Lock an account after five failed logins
  - spec: specs/auth.md#AC2
  - after: T1
  - check: \`npm test -- lockout\`
  - Any other line is a note for whoever builds the task.`;

/** A criterion that no task covers. */
export interface Gap {
  path: string;
  /** `null` for a spec that numbers no criteria. */
  id: string | null;
  status: 'stale' | 'unplanned';
}

interface PlanBrief extends ProjectContext {
  planFile: string;
  specs: readonly string[];
  gaps: readonly Gap[];
  changes: readonly SpecChange[];
  checks: readonly string[];
  hasUnrunTests?: boolean;
  /** The number in the first id that has never been used. */
  nextId: number;
  pass: number;
  problems: readonly Problem[];
}

export function planBrief(brief: PlanBrief): string {
  const problems = brief.problems.slice(0, MOST_PROBLEMS).map(({ line, message }) => `line ${line}: ${message}`);
  return paragraphs(
    brief.prompt,
    '# The plan file',
    `The plan is \`${brief.planFile}\`. Edit it, and no other file. You can read and search, but not build or run the project. A program reads the plan, so write each task like this, under a heading for its feature:`,
    fenced(EXAMPLE_TASK),
    `- Of the tasks that are ready, those higher up go first. An id stays with its task for good; number new tasks from T${brief.nextId}.
- \`spec:\` names the spec and the criteria that the task meets, as \`#AC2\` or \`#AC2,AC3\`.
- \`after:\` lists, with commas, every task whose code this one needs, and no others. Tasks may be built side by side, each starting from the work of its \`after:\` tasks alone, so a place higher up does not mean finished first, and a needless \`after:\` makes others wait. Keep tasks in different files where you can; put what several need (a schema, a dependency, a shared module) in one early task.
- \`check:\` is one shell command, in backticks and run from the project's folder, that passes once the task is done and fails if its code does nothing. Usually it runs the test file that the task is to write, so name that file in a note. Keep it short, and beware that a filter on test names often passes when it matches none. Give one wherever a criterion can be tested. The builder cannot change it.
- Every checkbox is read as work to do, so use none for criteria or ideas. Turn work that is listed in a table or in prose into tasks.
- Never tick a box: only verified work is ticked. Leave out work that the code already does. Keep every \`blocked:\`, \`question:\` and \`answer:\` line. You may remove ticked tasks, unless they have a \`doubt:\`. That is a builder's word on what it could not do or check: leave the line, and add a task if the code shows that work is missing.
- Where a spec is silent on something that only its owner can decide, add \`- question: ...\` under the task. That holds the task up until someone answers, so decide small things yourself and say so in a note.`,
    "# The project's own checks",
    brief.checks.length > 0
      ? `These run after every task, and each task must leave them passing, so do not repeat them as a \`check:\`.\n${fenced(brief.checks.join('\n'))}`
      : brief.hasUnrunTests
        ? 'The project has tests, and its owner has yet to name the command that runs them. Plan no task that sets up a test runner. Give each task a `check:` that runs its tests as the existing ones are run.'
        : 'There are none yet, so see that the first task sets up a test runner with one real test, run by the usual command for this kind of project. vralphy will find that command, and run it after every task.',
    guideSection(brief),
    extensionsSection(brief),
    '# The specs',
    brief.specs.length > 0
      ? `${counted(brief.specs.length, 'file')}: ${listed(brief.specs, MOST_SPECS_NAMED)}`
      : 'There are none. Work from what the plan and the README ask for, and invent no features.',
    gapsSection(
      brief,
      'stale',
      'These criteria were edited after their tasks landed. Compare each with the code, and add a new task that cites it where the code no longer meets it:',
    ),
    gapsSection(
      brief,
      'unplanned',
      'No task cites these criteria, in the plan or in past commits. Cite each from a new or open task that meets it, unless the code does so already:',
    ),
    changesSection(brief.changes),
    brief.pass > 1 &&
      problems.length === 0 &&
      `This is pass ${brief.pass}. Look for what the earlier ones missed or got wrong. If the plan is right, leave the file exactly as it is: that ends the planning.`,
    problems.length > 0 &&
      `# Fix this first\n\nThe plan file cannot be read as it stands:\n${fenced(problems.join('\n'))}`,
  );
}

function gapsSection({ gaps }: PlanBrief, status: Gap['status'], lead: string): string | false {
  const found = gaps.filter((gap) => gap.status === status);
  return found.length > 0 && `${lead}\n${fenced(clip(citations(found).join('\n'), GAP_CHARS))}`;
}

/** One text for each spec, in the form of a `spec:` line, such as `specs/auth.md#AC1,AC2`. */
export function citations(gaps: readonly Gap[]): string[] {
  return [...groupBy(gaps, ({ path }) => path)].map(([path, ofSpec]) => {
    const ids = ofSpec.flatMap(({ id }) => id ?? []);
    return ids.length > 0 ? `${path}#${ids.join(',')}` : path;
  });
}
