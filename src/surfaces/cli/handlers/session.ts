import type { Session, View } from '../../../config/session.ts';
import { EXIT } from '../../../errors.ts';
import { exitCodeOf, type Stop } from '../../../kernel/stop.ts';
import { terminalDialogue } from '../../terminal/dialogue.ts';
import { jsonView, RunView } from '../../terminal/run-view.ts';
import { say, sayError } from '../../terminal/say.ts';
import { type CommandContext, here } from '../context.ts';

/** Also traps signals: from now on Ctrl+C aborts the session's signal, and no longer ends the process. */
export function sessionOf({ flags, trapSignals }: CommandContext, view: View = { say, show() {} }): Session {
  const signal = trapSignals();
  return { ...here(), flags, signal, view, dialogue: terminalDialogue(signal) };
}

export const viewFor = ({ flags }: CommandContext) => (flags.json ? jsonView() : new RunView());

/**
 * Returns a run's exit code. The summary has already shown every ending except a failure, which goes to stderr here.
 */
export function reportEnding(stop: Stop): number {
  if (exitCodeOf(stop) === EXIT.failed) sayError(stop.message, stop.fix);
  return exitCodeOf(stop);
}
