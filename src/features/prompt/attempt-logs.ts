import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../errors.ts';
import type { CallOptions } from '../../kernel/agent.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { type LoopOptions, timestampForNames } from './options.ts';
import type { Turn } from './workflow.ts';

/** Each call's output in folders of the user's, named as ralphify and ralph-run name it. */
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

  /** Before each call too, as an agent may have cleaned them away. */
  makeFolders(): void {
    try {
      for (const folder of this.folders) mkdirSync(folder, { recursive: true });
    } catch (error) {
      throw new UserError(`The folder for logs cannot be made: ${messageOf(error)}`, 'Name another folder.');
    }
  }

  streamsFor({ iteration }: Turn): CallOptions['streamLogs'] {
    const { apart } = this.#folders;
    if (!apart) return undefined;
    this.makeFolders();
    // A call that the service turned away keeps its files too.
    this.#inRound = { iteration, calls: this.#inRound.iteration === iteration ? this.#inRound.calls + 1 : 1 };
    const stem = join(apart, `round-${iteration}_attempt-${this.#inRound.calls}_${timestampForNames()}`);
    return { stdout: `${stem}_stdout.log`, stderr: `${stem}_stderr.log` };
  }

  hear(entry: JournalEntry): void {
    const { both } = this.#folders;
    if (entry.type === 'agent-started') this.#log = entry.log;
    if (entry.type !== 'agent-finished' || !both || !this.#log || !existsSync(this.#log)) return;
    this.makeFolders();
    copyFileSync(this.#log, join(both, `${String(++this.#calls).padStart(3, '0')}_${timestampForNames()}.log`));
  }
}
