import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../errors.ts';
import type { CallOptions } from '../../kernel/agent.ts';
import type { RunEvent } from '../../kernel/events.ts';
import { type LoopOptions, timestampForNames } from './options.ts';

/** Writes each call's output to the folders of --log-dir and --logs-dir, named as in ralphify and ralph-run. */
export class AttemptLogs {
  readonly #folders: LoopOptions['logs'];
  #calls = 0;
  #inRound = { iteration: 0, calls: 0 };
  #log: string | null = null;

  constructor(folders: LoopOptions['logs']) {
    this.#folders = folders;
  }

  get folders(): string[] {
    return Object.values(this.#folders).filter((folder) => folder !== undefined);
  }

  /** This is repeated for each call, since an agent may have deleted them. */
  makeFolders(): void {
    try {
      for (const folder of this.folders) mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw new UserError(`The folder for logs cannot be made: ${messageOf(error)}`, 'Name another folder.');
    }
  }

  streamsFor(iteration: number): CallOptions['streamLogs'] {
    const { separate } = this.#folders;
    if (!separate) return undefined;
    this.makeFolders();
    // Every call gets a new number, so that a call which the service rejected keeps its files too.
    this.#inRound = { iteration, calls: this.#inRound.iteration === iteration ? this.#inRound.calls + 1 : 1 };
    const stem = join(separate, `round-${iteration}_attempt-${this.#inRound.calls}_${timestampForNames()}`);
    return { stdout: `${stem}_stdout.log`, stderr: `${stem}_stderr.log` };
  }

  observe(entry: RunEvent): void {
    const { combined } = this.#folders;
    if (entry.type === 'agent-started') this.#log = entry.log;
    if (entry.type !== 'agent-finished' || !combined || !this.#log || !existsSync(this.#log)) return;
    this.makeFolders();
    copyFileSync(this.#log, join(combined, `${String(++this.#calls).padStart(3, '0')}_${timestampForNames()}.log`));
  }
}
