import { existsSync } from 'node:fs';
import type { Session } from '../../config/session.ts';
import { loadSetup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { editPlan } from '../../features/tasks/edit.ts';
import { parkedOn } from '../../features/tasks/parked.ts';
import { oneLine } from '../../formats/text.ts';
import { gist } from '../../formats/wording.ts';
import { allRuns } from '../../journal/find-runs.ts';
import { answerAsk, findAsk } from '../../run/ask/answer.ts';
import { noLongerWaiting } from '../../run/ask/pending-questions.ts';
import type { OpenQuestion } from '../../run/bot/state.ts';

/** Gives an answer to the agent that waits for it or, where none does, writes it under the task and reopens that. */
export async function answerQuestion(
  given: Session,
  { root, taskId, askId, text: question }: OpenQuestion,
  answer: string,
  { isNewest = true } = {},
): Promise<string> {
  const session = { ...given, cwd: root };
  if (!existsSync(root))
    throw new UserError('The folder in which that was asked is gone.', '/status lists the open questions.');
  const runs = allRuns(session);
  const waiting = askId && findAsk(runs, askId);
  if (waiting) return answerAsk(session, waiting, answer, 'telegram');
  if (!taskId) throw noLongerWaiting();
  if (!isNewest) throw new UserError(`${taskId} has asked again since.`, 'Reply to its newest question.');
  const current = findAsk(runs, taskId)?.ask.text ?? parkedOn(root, taskId);
  if (current === null ? !askId : oneLine(current) !== oneLine(question))
    throw new UserError(
      `${taskId} no longer has that question, so your answer was not taken.`,
      '/status lists the open questions.',
    );
  // The plan does not have a question that an agent gave up waiting on.
  const text = askId ? `${answer} (in reply to: ${gist(question, 300)})` : answer;
  return editPlan(loadSetup(session), { verb: 'answer', task: taskId, text }, 'telegram');
}
