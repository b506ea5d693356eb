import { linesWithin } from '../../formats/relevance.ts';
import { clip, fairShare } from '../../formats/text.ts';
import { counted, fenced, listed, paragraphs } from '../../formats/wording.ts';
import { deletedCriteria, specDiff } from '../../plan/spec-diff.ts';
import type { SpecChange } from '../report/spec-changes.ts';

/** Any further changes wait for the next `plan`. */
export const MOST_CHANGES_SHOWN = 30;
const DIFF_CHARS = 24_000;
const LINE_CHARS = 1000;

const LEAD = `The plan and the code were made for the earlier text. Below, a line's first character is \`-\` for text that was removed and \`+\` for text that was added, and \`@@\` gives the heading above it. Work out what each change asks of them, be it in a criterion or in the prose around it, where a port, a name or an assumption binds just as much. Correct the open tasks, and add a task where finished work no longer fits. For a criterion or a spec that was deleted, remove its open tasks; if it was built, add a task that takes out its tests and behaviour, unless a spec still asks for them. Where it is unclear whether the owner wants that behaviour gone, give the task a \`question:\`. A change that the code already meets needs no task.`;

/** The part of a planner's brief that says how the specs have changed. */
export function changesSection(changes: readonly SpecChange[]): string | false {
  const diffs = changes.map(({ before, after }) => (before === null ? '' : specDiff(before, after)));
  const share = fairShare(diffs, DIFF_CHARS);
  return (
    changes.length > 0 &&
    paragraphs(
      '# What changed in the specs since they were last planned',
      LEAD,
      ...changes.map((change, at) => changeText(change, diffs[at] ?? '', share)),
    )
  );
}

function changeText({ path, change, before, after }: SpecChange, diff: string, maxChars: number): string {
  const what = `${JSON.stringify(path)} was ${change}.`;
  if (before === null) {
    const advice =
      change === 'deleted' ? 'Search the plan and the code for its work.' : 'Compare all of it with the code.';
    return `${what} Its earlier text is not in this clone. ${advice}`;
  }
  const deleted = deletedCriteria(before, after);
  const lines = diff.split('\n').map((line) => (diff.length > maxChars ? clip(line, LINE_CHARS) : line));
  const shown = linesWithin(lines, maxChars, (count) => `[${counted(count, 'more line')} left out]`);
  return `${what}${deleted.length > 0 ? ` Deleted criteria: ${listed(deleted, 40)}.` : ''}\n${fenced(shown)}`;
}
