// The plan of a `vralphy fix`: one task, which is never in a file of the user's.

import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { plainText } from '../../formats/text.ts';
import { fenced, gist, joined, listed } from '../../formats/wording.ts';
import { taskCommits } from '../../git/task-commits.ts';
import type { Stop } from '../../kernel/stop.ts';
import { addTask } from '../../plan/edit.ts';
import { type Plan, parsePlan, taskBoxes } from '../../plan/parse.ts';
import { Rewrite } from '../../plan/rewrite.ts';
import type { Checkout } from '../../workspace/checkout.ts';

export const FIX_TASK = 'T1';
const TITLE_CHARS = 120;

/** Any text but a short line goes in a code block, where none of it can be read as a field or a box. */
export function planForFix(given: string): Plan {
  const text = plainText(given).trim();
  // The output of `gh issue view` starts with this label.
  const firstLine = text
    .split('\n', 1)[0]
    ?.replace(/^(?:title:\s*|#+ )/, '')
    .trim();
  if (!firstLine) throw new UserError('There is nothing to fix.', 'Say what: vralphy fix "Reject empty passwords"');
  const title = gist(firstLine, TITLE_CHARS);
  const plan = addTask(parsePlan('', LAYOUT.fixPlan), { id: FIX_TASK, title }, 'last');
  const rewrite = new Rewrite(plan);
  if (title !== text) for (const box of taskBoxes(plan)) rewrite.append(box, fenced(text).split('\n'));
  return rewrite.apply();
}

/** Says what stands behind a fix that has landed. */
export async function endingOfFix(ending: Stop, { git, paths }: Checkout, plan: Plan): Promise<Stop> {
  const [landed] = ending.reason === 'finished' ? await taskCommits(git, paths) : [];
  if (!landed) return ending;
  const noticed = plan.tasks.flatMap(({ id, title }) => (id === FIX_TASK ? [] : `"${gist(title, 80)}"`));
  const message = joined(' ', [
    landed.proof === 'challenged'
      ? 'The fix has landed, and is tested: its test fails without it.'
      : 'The fix has landed, but only as built: no test was seen to fail without it.',
    noticed.length > 0 && `The agent also noticed ${listed(noticed)}.`,
  ]);
  return { ...ending, message };
}
