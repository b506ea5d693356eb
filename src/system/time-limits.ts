const STEP_MS = 1000;

/** `timeout` limits the whole run of a command. `idle` and `quiet` limit the time since it last made progress. */
export type Limit = 'timeout' | 'idle' | 'quiet';

/** Lets whoever reads a command's output adjust its time limits. */
export interface LimitControl {
  /** Restarts the idle or quiet timer. Output alone does not. */
  progress(): void;
  /** Replaces the idle limit with a quiet limit of `ms`. `null` brings the idle limit back. */
  endAfterQuiet(ms: number | null): void;
}

/** Starts the three timers of a supervised command. A limit of 0 means no limit. */
export function startTimeLimits(
  { timeoutMs, idleMs }: { timeoutMs: number; idleMs: number },
  onReached: (limit: Limit) => void,
): { control: LimitControl; cancel(): void } {
  const total = awakeTimer(() => onReached('timeout'));
  const idle = awakeTimer(() => onReached('idle'));
  const quiet = awakeTimer(() => onReached('quiet'));
  let quietMs: number | null = null;
  let cancelled = false;

  function progress(): void {
    if (cancelled) return;
    // A command that has given its result is no longer idle, however short the idle limit.
    idle.set(quietMs === null ? idleMs || null : null);
    quiet.set(quietMs);
  }

  total.set(timeoutMs || null);
  progress();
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

/**
 * A timer that does not count the time for which the machine sleeps. On macOS, Node's clock keeps running during
 * sleep, so this counts steps of one second instead: a whole night asleep counts as one step.
 */
export function awakeTimer(onExpiry: () => void) {
  let step: NodeJS.Timeout | undefined;
  /** Counts down from `ms`, in place of any earlier countdown. `null` stops the timer. */
  function set(ms: number | null): void {
    clearTimeout(step);
    if (ms === null) return;
    step = ms > STEP_MS ? setTimeout(set, STEP_MS, ms - STEP_MS) : setTimeout(onExpiry, ms);
  }
  return { set };
}
