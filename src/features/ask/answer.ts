import type { Session } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { listed } from '../../formats/wording.ts';
import { isLive, type StoredRun } from '../../journal/find-runs.ts';
import { replay } from '../../journal/reader.ts';
import type { Ask } from '../../kernel/asks.ts';
import { isSameId } from '../../plan/task-id.ts';
import { sendToRun } from '../../run/inbox/owner.ts';
import { refuseAgent } from '../../run/inside-run.ts';
import { noLongerWaiting } from '../../run/questions.ts';

const LONGEST_ANSWER = 10_000;

type Waiting = { run: StoredRun; ask: Ask };

/** The question with this id that an agent is waiting on, or the oldest one of the task with this id. */
export function findAsk(runs: readonly StoredRun[], id: string): Waiting | undefined {
  const isNamed = ({ askId, taskId }: Ask) => askId === id.trim().toLowerCase() || isSameId(taskId, id);
  const found = runs.filter(isLive).flatMap((run) => {
    const ask = replay(run.journal).asks.find(isNamed);
    return ask ? { run, ask } : [];
  });
  if (found.length < 2) return found[0];
  const ids = listed(found.map(({ ask }) => ask.askId));
  throw new UserError(`Several runs have a question on ${id}.`, `Give the id of one question in its place: ${ids}`);
}

/** Answers a waiting agent, and returns what to tell the user. `by` names the view that the answer came through. */
export async function answerAsk(
  session: Session,
  found: Waiting | undefined,
  text: string,
  by = 'terminal',
): Promise<string> {
  refuseAgent(session);
  if (text.trim() === '' || text.length > LONGEST_ANSWER)
    throw new UserError(`An answer must have from 1 to ${LONGEST_ANSWER} characters.`, 'Give it in quotes.');
  if (!found) throw noLongerWaiting();
  const { run, ask } = found;
  if (session.flags.dryRun) return `Would answer: ${ask.text}`;
  const told = await sendToRun(run, { kind: 'answer', askId: ask.askId, text: text.trim(), by }, session);
  if (told === null) throw noLongerWaiting();
  return told;
}
