import type { Session } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { runToControl } from '../../journal/find-runs.ts';
import { type Message, sendToRun } from '../../run/inbox/owner.ts';

const LONGEST_STEER = 10_000;

/** Pauses, resumes, stops or steers a live run, and returns what to tell the user. */
export async function controlRun(
  session: Pick<Session, 'cwd' | 'env' | 'flags'>,
  message: Exclude<Message, { kind: 'edit' | 'answer' }>,
  runName?: string,
): Promise<string> {
  if (message.kind === 'steer' && message.text.trim() === '')
    throw new UserError('The text is empty.', 'Give it in quotes: vralphy steer "text"');
  if (message.kind === 'steer' && message.text.length > LONGEST_STEER) {
    throw new UserError(
      `The text is over the limit of ${LONGEST_STEER.toLocaleString('en')} characters.`,
      'Put longer guidance in a spec or in .vralphy/prompts/build.md.',
    );
  }
  const run = runToControl(session, runName);
  if (run && session.flags.dryRun) return `Would ${message.kind} the run ${run.id}.`;
  const answer = run ? await sendToRun(run, message, session) : null;
  if (answer !== null) return answer;
  if (message.kind !== 'steer') return 'No run is under way.';
  throw new UserError(
    'No run is under way, so no brief would get that.',
    'Start one first, or write it as a note in the plan.',
  );
}
