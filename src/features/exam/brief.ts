import { join } from 'node:path';
import { createTwoFilesPatch } from 'diff';
import type { Setup } from '../../config/setup.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { clip, plainText } from '../../formats/text.ts';
import { fenced, listed, paragraphs } from '../../formats/wording.ts';
import type { Journal } from '../../kernel/events.ts';
import { examFolderOf } from '../../plan/exam.ts';
import { specExcerpt } from '../../plan/spec.ts';
import { guideSection } from '../../run/briefing/project-context.ts';
import { loadPrompt } from '../../run/briefing/prompts.ts';
import { readIfPresent } from '../../system/files.ts';
import { findBrowser } from '../../system/find-browser.ts';
import { CANNOT_RUN } from '../scenario/endings.ts';
import { scenarioToolInstructions } from '../scenario/instructions.ts';
import type { DueExam } from './due.ts';

const SPEC_CHARS = 40_000;
const DIFF_CHARS = 8000;

/** Called once for a run. It loads the prompt, so that a mistake in it is found before anything is spent. */
export function examBriefs(setup: Setup, journal: Journal): (due: DueExam, checks: readonly string[]) => string {
  const prompt = loadPrompt(setup.root, 'exam', journal);
  return (due, checks) => {
    const { spec, specText, criteria } = due;
    const named = criteria.filter((id) => id !== null);
    return paragraphs(
      prompt({ specFile: spec, examDir: examFolderOf(spec) }),
      howToWrite(examFolderOf(spec), named),
      '# Starting the product',
      'If the project has browser tooling of its own that works here, you may use that. Otherwise:',
      scenarioToolInstructions(findBrowser(setup.env) !== null),
      checks.length > 0 &&
        `# The project's checks\n\nThese also run on your files. Follow the project's style, run any formatter and linter that it has on what you write, and name no file as its test runner would (\`*.test.*\`, \`test_*\`):\n${fenced(checks.join('\n'))}`,
      guideSection({ guide: readIfPresent(join(setup.root, LAYOUT.guide)) }),
      `# The spec\n\nFrom \`${spec}\`:\n${fenced(specExcerpt(specText, named, SPEC_CHARS))}`,
      '# Your task',
      taskOf(due),
    );
  };
}

function howToWrite(folder: string, ids: readonly string[]): string {
  const [first = 'spec', second = first] = ids[0]?.startsWith('AC') ? ['AC1', 'AC2'] : ids;
  const fileOf = (id: string) => id.toLowerCase().replace(/[^\p{L}\d.]+/gu, '-');
  return `# How your work is taken

You are in a clean checkout with its dependencies installed. The builders' tests, notes and history have been left out. Nobody is watching, and nobody can answer you.

Only text files in \`${folder}/\` (\`$VRALPHY_EXAM_DIR\`) are kept. There, \`exam.md\` has one line for each scenario:

${fenced(`- ${first}: \`sh ${folder}/${fileOf(first)}.sh\` what it tries, in a few words\n- ${second}: look: what a person must judge`)}

- A criterion may have several lines. Use \`look\` only for what no program can judge, such as taste, or what needs an outside service or the user's secrets. Save a picture for it, if there is something to see, as \`$VRALPHY_EXAM_OUTPUT/${fileOf(second)}.png\`.
- vralphy runs each command by itself, through \`sh\`, from the project's folder in a fresh checkout: no build output, no data, no server. So a command builds what it needs. Each gets a free \`$PORT\`, and an empty folder \`$VRALPHY_EXAM_DATA\` for the product's data. Write no absolute path.
- Exit 0 is a pass. On a failure, print first what was done, what was expected and what came: the builder gets nothing else. Exit ${CANNOT_RUN} means that this machine cannot run the scenario.
- Each is run again with the product's work taken away, and proves nothing unless it then fails. So assert on results, and not only that nothing went wrong.
- A person will read the exam, and run it months from now. Keep each script short and plain, in the project's language or \`sh\`, with no new dependency, no fixed wait and no date of today.`;
}

function taskOf({ spec, specText, criteria, added, earlier, earlierText }: DueExam): string {
  const all = criteria.includes(null) ? 'each thing that the spec promises' : listed(criteria.map(String), Infinity);
  if (!earlier) return `Write the exam for ${all}.`;
  const more = added.includes(null) ? all : listed(added.map(String), Infinity);
  const withdrawn =
    earlier.items.some(({ kind }) => kind === 'withdrawn') &&
    'A line marked `withdrawn` was judged to be wrong. Leave it there, and do not make its mistake again.';
  if (earlierText === null)
    return paragraphs(`The folder holds an exam of other criteria. Leave that as it is, and add ${more}.`, withdrawn);
  const diff = createTwoFilesPatch(spec, spec, plainText(earlierText), plainText(specText));
  return paragraphs(
    `The folder holds an exam of an earlier version of the spec, which has changed like this:\n${fenced(clip(diff.slice(diff.indexOf('@@')), DIFF_CHARS))}`,
    `Keep the scenarios that still hold. Correct or remove the others, and add what is missing, so that the exam covers ${all}.`,
    withdrawn,
  );
}
