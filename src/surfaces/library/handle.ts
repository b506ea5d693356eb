import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Controls, Session } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { exitCodeOf, type Stop } from '../../kernel/stop.ts';
import { flagsFrom } from './options.ts';
import type { Options, Result, RunEvent, RunHandle } from './types.ts';

export interface Job {
  /** The names of the options that it takes besides the settings. */
  takes: readonly string[];
  engines: Session['engines'];
  work(session: Session): Promise<Stop>;
}

export class Handle implements RunHandle {
  readonly result: Promise<Result>;
  readonly #events: RunEvent[] = [];
  readonly #interruption = new AbortController();
  #waiting: (() => void)[] = [];
  /** Set from the run's first journal entry until its last. */
  #controls: Controls | null = null;
  /** Requests that were made before the run offered its controls. */
  #queuedRequests: ((controls: Controls) => unknown)[] = [];
  #hasEnded = false;

  constructor(options: Options, job: Job) {
    this.result = this.#run(options, job).finally(() => {
      this.#hasEnded = true;
      this.#controls = null;
      this.#wake();
    });
    // A caller that only iterates gets the failure there, so this promise must not count as unhandled.
    this.result.catch(() => {});
  }

  pause(): void {
    this.#request((controls) => controls.pause());
  }

  resume(): void {
    this.#request((controls) => controls.resume());
  }

  stop({ now = false } = {}): void {
    if (now && !this.#controls) this.#interruption.abort();
    else this.#request((controls) => controls.stop({ now }));
  }

  async *[Symbol.asyncIterator](): AsyncIterator<RunEvent> {
    for (let at = 0; at < this.#events.length || !this.#hasEnded; ) {
      const event = this.#events[at];
      if (event) {
        at++;
        yield event;
      } else await new Promise<void>((wake) => this.#waiting.push(wake));
    }
    await this.result;
  }

  async #run({ cwd = '.', env = process.env, signal, ...rest }: Options, job: Job): Promise<Result> {
    const interrupt = () => this.#interruption.abort();
    const session: Session = {
      cwd: resolve(cwd),
      env: { ...env },
      flags: flagsFrom(rest, ['cwd', 'env', 'signal', 'config', 'dryRun', ...job.takes]),
      engines: job.engines,
      signal: this.#interruption.signal,
      dialogue: null,
      view: {
        say: (level, text) => this.#add({ type: 'message', level, text }),
        show: (entry) => {
          if (entry.type === 'run-ended') this.#controls = null;
          this.#add(structuredClone(entry));
        },
        // The journal's first entry has to come before any that a request adds.
        offer: (controls) => queueMicrotask(() => this.#acceptControls(controls)),
      },
    };
    if (!statSync(session.cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new UserError(`${session.cwd} is not a folder.`, 'Give cwd the folder of a project.');
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    try {
      const ending = await job.work(session);
      const { kind: _kind, ...outcome } = ending;
      return { ...outcome, exitCode: exitCodeOf(ending) };
    } finally {
      signal?.removeEventListener('abort', interrupt);
    }
  }

  #acceptControls(controls: Controls): void {
    this.#controls = controls;
    for (const request of this.#queuedRequests.splice(0)) request(controls);
  }

  #request(request: (controls: Controls) => unknown): void {
    if (this.#controls) request(this.#controls);
    else this.#queuedRequests.push(request);
  }

  #add(event: RunEvent): void {
    this.#events.push(event);
    this.#wake();
  }

  #wake(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }
}
