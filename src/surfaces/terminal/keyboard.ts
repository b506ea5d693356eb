import { isInForeground } from '../../system/terminal.ts';

const POLL_MS = 500;
/** A terminal in raw mode no longer turns these into signals. */
const SIGNAL_KEYS = { '\x03': 'SIGINT', '\x1a': 'SIGTSTP', '\x1c': 'SIGQUIT' } as const;

/** Reads single keys while this process is the terminal's foreground job, and leaves the terminal alone otherwise. */
export class Keyboard {
  readonly #onKey: (key: string) => void;
  readonly #onLeave: () => void;
  readonly #timer: NodeJS.Timeout;
  isActive = false;

  /** With a pipe on any side, another program may be reading the terminal. */
  static get isAvailable(): boolean {
    return process.stdout.isTTY && process.stderr.isTTY && process.stdin.isTTY;
  }

  /** `onLeave` is called before the terminal goes back to the shell. */
  constructor(onKey: (key: string) => void, onLeave: () => void) {
    this.#onKey = onKey;
    this.#onLeave = onLeave;
    // A terminal that has closed fails every call, and the run must still end cleanly.
    process.stdin.on('error', () => {});
    process.on('SIGCONT', this.#release);
    // No signal tells a running job that it has been brought to the foreground.
    this.#timer = setInterval(() => this.#acquire(), POLL_MS).unref();
    this.#acquire();
  }

  close(): void {
    clearInterval(this.#timer);
    process.off('SIGCONT', this.#release);
    this.#release();
  }

  #acquire(): void {
    if (this.isActive || !isInForeground()) return;
    this.isActive = true;
    // Node skips a change to the mode that it believes is set, and the shell may have set another.
    process.stdin.setRawMode(false).setRawMode(true).on('data', this.#read).resume();
    process.on('SIGTSTP', this.#suspend);
  }

  readonly #release = (): void => {
    if (!this.isActive) return;
    this.isActive = false;
    process.off('SIGTSTP', this.#suspend);
    process.stdin.off('data', this.#read).pause();
    if (isInForeground()) process.stdin.setRawMode(false);
  };

  readonly #suspend = (): void => this.#raise('SIGTSTP', process.pid);

  readonly #read = (chunk: Buffer | string): void => {
    const typed = chunk.toString();
    const [, signal] = Object.entries(SIGNAL_KEYS).find(([key]) => typed.includes(key)) ?? [];
    // The signal goes to the whole process group, as the terminal's would, so a script around vralphy gets it too.
    if (signal) this.#raise(signal, 0);
    // More than one character at a time is pasted text, or an arrow key.
    else if (typed.length === 1) this.#onKey(typed.toLowerCase());
  };

  #raise(signal: NodeJS.Signals, target: number): void {
    this.#onLeave();
    if (signal === 'SIGTSTP') this.#release();
    else this.close();
    process.kill(target, signal);
  }
}
