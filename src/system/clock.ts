/** Timers may stand still while the machine sleeps, so a long wait keeps checking the time of day. */
const CHECK_EVERY_MS = 1000;

export const systemClock = {
  now: (): number => Date.now(),
  random: (): number => Math.random(),

  /** Resolves at that time of day, or as soon as the signal aborts. Time asleep counts. */
  sleepUntil: (epochMs: number, signal: AbortSignal): Promise<void> =>
    new Promise((resolve) => {
      let timer: NodeJS.Timeout | undefined;
      function check(): void {
        clearTimeout(timer);
        const leftMs = epochMs - Date.now();
        if (leftMs > 0 && !signal.aborted) {
          timer = setTimeout(check, Math.min(leftMs, CHECK_EVERY_MS));
          return;
        }
        signal.removeEventListener('abort', check);
        resolve();
      }
      signal.addEventListener('abort', check);
      check();
    }),
};
