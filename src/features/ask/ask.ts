import { refuseFlagAsValue } from '../../config/overrides.ts';
import type { Session } from '../../config/session.ts';
import { durationSchema } from '../../config/values.ts';
import { EXIT, UserError } from '../../errors.ts';
import { duration } from '../../formats/phrasing.ts';
import { followJournal } from '../../journal/follow.ts';
import { LONGEST_QUESTION, LONGEST_WAIT_MS, newAskId, postQuestion } from '../../run/questions.ts';

const USUAL_WAIT_MS = 5 * 60_000;
/** How long the run may take to notice a question, or that its time is up. */
const GRACE_MS = 20_000;

/** Puts an agent's question to the owner. Returns the answer, or else what to do without one. */
export async function ask(
  { env, flags }: Pick<Session, 'env' | 'flags'>,
  question: string,
  timeout?: string,
): Promise<{ text: string; exitCode: number }> {
  const { VRALPHY_MEMORY_INBOX: folder, VRALPHY_JOURNAL: journal, VRALPHY_TASK_ID: taskId = null } = env;
  const text = question.trim();
  const waitMs = waitFrom(timeout);
  if (text === '' || text.length > LONGEST_QUESTION)
    throw new UserError(`A question must have from 1 to ${LONGEST_QUESTION} characters.`, 'It is read on a phone.');
  if (!folder || !journal)
    throw new UserError('vralphy ask is for an agent in a run.', 'To answer one: vralphy tasks answer T3 "text"');
  if (flags.dryRun) return { text: `Would ask, and wait up to ${duration(waitMs)}.`, exitCode: EXIT.ok };

  const askId = newAskId();
  const worker = Number(env.VRALPHY_WORKER) || undefined;
  const withdraw = postQuestion(folder, { askId, taskId, text, waitMs, worker });
  const answer = await answerIn(journal, askId).finally(withdraw);
  if (answer !== null) return { text: answer, exitCode: EXIT.ok };
  const instead = taskId
    ? `note it under ${taskId} in the plan. If not, add "- question: ..." under ${taskId}, leave its box open and end your turn`
    : 'say so in your last message. If not, put the question in your last message';
  return {
    text: `No answer came. Do not ask again. If one choice is safe and easy to undo, make it and ${instead}.`,
    exitCode: EXIT.needsPerson,
  };
}

async function answerIn(journal: string, askId: string): Promise<string | null> {
  let giveUpAt = Date.now() + GRACE_MS;
  for await (const entries of followJournal(journal, () => Date.now() < giveUpAt)) {
    for (const entry of entries) {
      if (!('askId' in entry) || entry.askId !== askId) continue;
      if (entry.type === 'asked') giveUpAt = entry.until + GRACE_MS;
      else return entry.type === 'answered' ? entry.text : null;
    }
  }
  return null;
}

/** Asking for more than the longest wait, or for no limit, gets the longest. */
function waitFrom(timeout: string | undefined): number {
  if (timeout === undefined) return USUAL_WAIT_MS;
  refuseFlagAsValue('--timeout', timeout);
  const { data } = durationSchema.safeParse(timeout);
  if (data === undefined)
    throw new UserError(`--timeout cannot be "${timeout}".`, 'Give seconds, or a duration such as 90s or 5m.');
  return Math.min(data || LONGEST_WAIT_MS, LONGEST_WAIT_MS);
}
