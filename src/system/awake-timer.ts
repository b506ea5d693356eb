const STEP_MS = 1000;

/**
 * A timer that stands still while the machine sleeps. Node's clock runs on through sleep on macOS, so this counts
 * short steps instead of reading it: a night asleep is one step.
 */
export function awakeTimer(onExpiry: () => void) {
  let step: NodeJS.Timeout | undefined;
  /** Counts down from `ms`, forgetting any earlier count. `null` stops the timer. */
  function set(ms: number | null): void {
    clearTimeout(step);
    if (ms === null) return;
    step = ms > STEP_MS ? setTimeout(set, STEP_MS, ms - STEP_MS) : setTimeout(onExpiry, ms);
  }
  return { set };
}
