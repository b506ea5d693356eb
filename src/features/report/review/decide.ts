import type { CwdAndEnv, Session } from '../../../config/session.ts';
import { UserError } from '../../../errors.ts';
import { oneLine } from '../../../formats/text.ts';
import { startedBy } from '../../../run/inside-run.ts';
import { recordDecision } from './decisions.ts';
import { drop } from './drop.ts';
import type { ReviewItem } from './queue.ts';

export function requirePerson(where: CwdAndEnv): void {
  if (startedBy(where) === null) return;
  throw new UserError(
    'Work cannot be accepted or dropped from inside a run.',
    'That is for a person, in a terminal of their own.',
  );
}

/** Returns what to tell the user. */
export function accept(session: Session, { task }: ReviewItem): string {
  requirePerson(session);
  if (session.flags.dryRun) return `would accept  ${task.id} ${task.title}`;
  recordDecision(session.cwd, task.commit, 'accepted');
  return `Accepted ${task.id}.`;
}

/** Reverts the task and reopens it, with a comment for its next attempt or without. Returns what to tell the user. */
export async function sendBack(session: Session, item: ReviewItem, comment: string | null): Promise<string> {
  requirePerson(session);
  const { id, commit } = item.task;
  if (comment !== null && oneLine(comment) === '')
    throw new UserError('The comment is empty.', `Say what to do differently: vralphy review redo ${id} "text"`);

  const message = await drop(session, item, comment);
  if (!session.flags.dryRun) recordDecision(session.cwd, commit, comment === null ? 'dropped' : 'redo');
  return message;
}
