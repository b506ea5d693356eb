import { EXIT, UserError } from '../errors.ts';

const EXIT_CODES = {
  finished: EXIT.ok,
  /** The allowed attempts ran, and left nothing failing or parked. */
  count: EXIT.ok,
  stopped: EXIT.ok,
  'engine-failed': EXIT.failed,
  'push-failed': EXIT.failed,
  error: EXIT.failed,
  'bad-plan': EXIT.usage,
  'needs-person': EXIT.needsPerson,
  budget: EXIT.needsPerson,
  deadline: EXIT.needsPerson,
  interrupted: 130,
} as const;

export type StopReason = keyof typeof EXIT_CODES;

/** Why a run ended. */
export interface Stop {
  kind: 'stop';
  reason: StopReason;
  message: string;
  fix?: string;
}

export function stop(reason: StopReason, message: string, fix?: string): Stop {
  return { kind: 'stop', reason, message, fix };
}

export const RUN_AGAIN = 'Run the same command again to go on.';
export const INTERRUPTED = stop('interrupted', 'Interrupted.', RUN_AGAIN);
/** Steps remain. What that means for the run is the workflow's to say, once its loops have ended. */
export const OUT_OF_ATTEMPTS = stop('count', 'The attempts are used up.');

export function exitCodeOf({ reason }: Stop): number {
  return EXIT_CODES[reason];
}

/** A command that was cut short has not refused anything. The library's types may not name `AbortSignal`. */
export function stopIfInterrupted(signal: { aborted: boolean }): void {
  if (signal.aborted) throw new UserError(INTERRUPTED.message, RUN_AGAIN, exitCodeOf(INTERRUPTED));
}
