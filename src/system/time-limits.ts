import { awakeTimer } from './awake-timer.ts';

export type Limit = 'timeout' | 'idle' | 'quiet';

export interface LineControl {
  /** Restarts the idle timer and the quiet one. Output alone does not. */
  progress(): void;
  /** Ends the command after `ms` without progress. `null` cancels that. */
  endAfterQuiet(ms: number | null): void;
}

/** The three timers of a supervised command. A limit of 0 is none. */
export function startTimeLimits(
  { timeoutMs, idleMs }: { timeoutMs: number; idleMs: number },
  onReached: (limit: Limit) => void,
): { control: LineControl; cancel(): void } {
  const total = awakeTimer(() => onReached('timeout'));
  const idle = awakeTimer(() => onReached('idle'));
  const quiet = awakeTimer(() => onReached('quiet'));
  let quietMs: number | null = null;
  let cancelled = false;
  let restartDue = false;

  function restart(): void {
    restartDue = false;
    if (cancelled) return;
    // A command that has given its result is no longer idle, however short the idle limit.
    idle.set(quietMs === null ? idleMs || null : null);
    quiet.set(quietMs);
  }

  // Once for each chunk of output, not for each of its lines.
  function progress(): void {
    if (!restartDue) queueMicrotask(restart);
    restartDue = true;
  }

  total.set(timeoutMs || null);
  restart();
  return {
    control: {
      progress,
      endAfterQuiet(ms) {
        if (ms === quietMs) return;
        quietMs = ms;
        progress();
      },
    },
    cancel() {
      cancelled = true;
      for (const timer of [total, idle, quiet]) timer.set(null);
    },
  };
}
