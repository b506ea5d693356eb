// A builder cannot change an exam, but may say that a scenario is wrong. The reviewer judges that by the spec's words.

import { readExam } from '../../config/exams.ts';
import type { SpecReader } from '../../config/specs.ts';
import { clip } from '../../formats/text.ts';
import { fenced, paragraphs } from '../../formats/wording.ts';
import type { NamedTask, Plan, Task } from '../../plan/parse.ts';
import { readExamFiles } from '../exam/files.ts';
import { examinedSpecOf } from '../exam/repairs.ts';
import { specSections } from './brief.ts';
import { GROUND_RULES } from './review-brief.ts';

const SCRIPT_CHARS = 24_000;
const OUTPUT_CHARS = 4500;

export interface Dispute {
  task: NamedTask;
  plan: Plan;
  /** The project's folder. */
  root: string;
  /** What the disputed commands printed. */
  output: string;
}

export function disputeBrief({ task, plan, root, output }: Dispute, readSpec: SpecReader): string {
  const spec = examinedSpecOf(task);
  const hasIt = ({ state, checks }: Task) => state === 'done' && checks.some((one) => task.checks.includes(one));
  const owners = spec === null ? plan.tasks.filter(hasIt).slice(0, 5) : [];
  return paragraphs(
    '# Judge a dispute',
    spec === null
      ? `The check of a finished task has begun to fail, and the agent that was to fix that says that the check no longer applies. You decide. ${GROUND_RULES}`
      : `An examiner wrote scenarios from the spec below, and the product fails them. The agent that was to fix the product says that they are wrong. You decide. ${GROUND_RULES}`,
    "Go by the spec's words and the owner's answers alone. What the product does today, and how hard a fix would be, count for nothing. Work out the expected result yourself.",
    specSections({ ...task, specs: [task, ...owners].flatMap(({ specs }) => specs) }, readSpec),
    owners.length > 0 && `# The finished task\n\n${fenced(owners.map(({ source }) => source).join('\n'))}`,
    `# The task, with its dispute\n\n${fenced(task.source)}`,
    `# The commands\n\n${fenced(task.checks.map((command, at) => `${at + 1}. ${command}`).join('\n'))}`,
    spec !== null && scriptsOf(root, spec, task.checks),
    output && `# What they printed\n\n${fenced(clip(output, OUTPUT_CHARS))}`,
    '# Your verdict',
    `End your last message with one JSON object and nothing after it. Its \`verdict\` is one of:

- \`accept\`: the dispute is right. The command contradicts the spec, tests what is no longer required, or has a bug of its own. List the numbers of the wrong commands under \`withdraw\`.
- \`reject\`: the spec requires what the command tests. Say in \`reason\` which words do, since that is all that the next attempt will hear from you.
- \`ask\`: the spec leaves the point open. Make \`reason\` a question for the owner, with the options.`,
    '{"verdict": "accept", "reason": "...", "withdraw": [1]}',
  );
}

/** The scripts that the commands name come first. */
function scriptsOf(root: string, spec: string, commands: readonly string[]): string | null {
  const folder = readExam(root, spec)?.folder;
  const isNamed = ([path]: [string, string]) => Number(commands.some((command) => command.includes(path)));
  const scripts = Object.entries(readExamFiles(root, spec))
    .filter(([path]) => !/^exam(?:\.md|ined\.txt)$/.test(path))
    .sort((one, other) => isNamed(other) - isNamed(one));
  const text = scripts.map(([path, script]) => `== ${folder}/${path}\n${script}`).join('\n');
  return text ? `# The exam's scripts\n\n${fenced(clip(text, SCRIPT_CHARS))}` : null;
}
