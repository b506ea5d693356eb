// A task's last attempt differs from the others, since a third try at the same thing seldom ends otherwise.

import { clip } from '../../formats/text.ts';
import { fenced, gist, joined, paragraphs } from '../../formats/wording.ts';
import { isRefusedMessage } from '../../git/hook-output.ts';
import type { TaskProgress } from '../../journal/checkpoint.ts';
import { note } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import type { Checkpoint } from '../../workspace/checkpoint.ts';

export const MOST_ATTEMPTS = 3;

const SAID_CHARS = 300;
const DETAIL_CHARS = 500;

type Progress = Pick<TaskProgress, 'attempts' | 'lastFailure' | 'rejections' | 'setAside'>;

/** Work that lacks only a merge or a commit message needs no stronger agent. */
export function isLastResort({ attempts, lastFailure }: Progress): boolean {
  return attempts === MOST_ATTEMPTS - 1 && lastFailure?.fault !== 'conflict' && !isRefusedMessage(lastFailure);
}

/** Work that an engine left unfinished has not been found wrong, and to start again would only run out of time again. */
function startsAfresh(progress: Progress): boolean {
  return isLastResort(progress) && progress.lastFailure?.fault !== 'engine' && progress.setAside === undefined;
}

/** Before a last attempt, takes the earlier work out of the workspace or the saved work. `main` lists the latter. */
export async function startAfreshIfLast(
  workspace: Checkout,
  main: Checkpoint,
  underway: TaskProgress,
): Promise<TaskProgress> {
  const { taskId } = underway;
  const { ref: savedRef, ...record } = main.savedWorkOf(taskId) ?? { ...underway, ref: null };
  if (!startsAfresh(record)) return underway;
  const ref = (await workspace.moveWorkToRef(`attempts/${taskId}/earlier`)) ?? savedRef;
  const afresh = { ...record, setAside: ref, idleAttempts: 0, work: {} };
  workspace.checkpoint.setUnderway(afresh);
  main.setSavedWork(taskId, null);
  if (ref)
    note(
      workspace.journal,
      `The last attempt at ${taskId} starts afresh. Until it lands, the earlier work is at ${ref}`,
    );
  return afresh;
}

/** Adds what the last attempt is to know of a rejected one. `said` is that agent's last message. */
export function withRejection({ rejections = [] }: Progress, { summary, detail }: Failure, said: string) {
  const rejection = { summary, detail: clip(detail, DETAIL_CHARS), said: gist(said, SAID_CHARS) };
  return [...rejections, rejection].slice(1 - MOST_ATTEMPTS);
}

/** The brief's account of the earlier attempts, for the last one. The brief has the newest failure in full. */
export function lastAttemptSection(progress: Progress): string {
  const { rejections = [], setAside, lastFailure } = progress;
  if (!isLastResort(progress)) return '';
  const accounts = rejections.map(({ summary, detail, said }, at) =>
    joined('\n', [
      `Attempt ${at + 1} failed: ${summary}`,
      !lastFailure?.detail.startsWith(detail.slice(0, -1)) && detail,
      said && !summary.includes(said) && `Its agent said: ${said}`,
    ]),
  );
  return paragraphs(
    '# This is the last attempt',
    'Find out why the others failed before you write anything, and do not repeat their approach.',
    setAside && `You start afresh, from the last good commit. To read their work: \`git show ${setAside}\``,
    accounts.length > 0 && fenced(paragraphs(...accounts)),
  );
}
