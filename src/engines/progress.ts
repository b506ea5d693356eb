import type { LimitControl } from '../system/time-limits.ts';
import type { LineMeaning } from './decoder.ts';

const MAX_HEARTBEAT_MS = 1000;

/** Keeps a process's idle and quiet timers in step with what its output means. */
export class ProgressTracker {
  readonly #idleMs: number;
  readonly #commandMs: number;
  #heartbeat: NodeJS.Timeout | undefined;

  constructor(idleMs: number, commandMs: number) {
    this.#idleMs = idleMs;
    this.#commandMs = commandMs;
  }

  update({ progress, quietMs, startsCommand }: LineMeaning, control: LimitControl, finished: boolean): void {
    if (progress) {
      control.progress();
      this.stop();
    }
    if (startsCommand && this.#idleMs > 0) this.#countCommandAsProgress(control);
    if (quietMs === undefined) return;
    // The quiet timer replaces the idle one, so before the result it must not be the longer of the two.
    control.endAfterQuiet(quietMs === null || finished ? quietMs : Math.min(quietMs, this.#idleMs || quietMs));
  }

  stop(): void {
    clearInterval(this.#heartbeat);
  }

  /** A running command prints no events. It counts as progress for as long as it is allowed to run. */
  #countCommandAsProgress(control: LimitControl): void {
    const heartbeatMs = Math.min(MAX_HEARTBEAT_MS, this.#idleMs / 3);
    let leftMs = this.#commandMs - this.#idleMs;
    this.#heartbeat = setInterval(() => {
      control.progress();
      leftMs -= heartbeatMs;
      if (leftMs < 0) this.stop();
    }, heartbeatMs);
  }
}
