import type { LimitControl } from '../system/time-limits.ts';
import type { Reading } from './decoder.ts';

const LONGEST_BEAT_MS = 1000;

/** Keeps a process's idle and quiet timers in step with what its output means. */
export class Pacer {
  readonly #idleMs: number;
  readonly #commandMs: number;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(idleMs: number, commandMs: number) {
    this.#idleMs = idleMs;
    this.#commandMs = commandMs;
  }

  take({ progress, quietMs, startsCommand }: Reading, control: LimitControl, finished: boolean): void {
    if (progress) {
      control.progress();
      this.stop();
    }
    if (startsCommand && this.#idleMs > 0) this.#vouchForCommand(control);
    if (quietMs === undefined) return;
    // The quiet timer replaces the idle one, so before a result it must not be the more patient of the two.
    control.endAfterQuiet(quietMs === null || finished ? quietMs : Math.min(quietMs, this.#idleMs || quietMs));
  }

  stop(): void {
    clearInterval(this.#heartbeat);
  }

  /** A running command prints no events. It counts as progress for as long as it is allowed to run. */
  #vouchForCommand(control: LimitControl): void {
    const beatMs = Math.min(LONGEST_BEAT_MS, this.#idleMs / 3);
    let leftMs = this.#commandMs - this.#idleMs;
    this.#heartbeat = setInterval(() => {
      control.progress();
      leftMs -= beatMs;
      if (leftMs < 0) this.stop();
    }, beatMs);
  }
}
