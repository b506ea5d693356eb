import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { packagePath } from '../../package-files.ts';
import type { Environment } from '../../system/command.ts';
import { readIfPresent } from '../../system/files.ts';
import { readWorkItems, type WorkItem } from './collection/work-items.ts';
import type { Turn } from './workflow/event-queue.ts';

/** The files in which hats leave their events and their tasks. They are in the agents' inbox. */
export class AgentFiles {
  readonly #folder: string;
  readonly #work: string;
  #calls = 0;

  constructor(inbox: string, items: readonly WorkItem[]) {
    this.#folder = join(inbox, 'hats');
    this.#work = join(this.#folder, 'tasks.jsonl');
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#work, items.map((item) => `${JSON.stringify(item)}\n`).join(''));
  }

  /** Each call has a file of its own, so no event is credited to another hat, or outlives a failed call. */
  open({ wave }: Turn, path: string | undefined): { env: Environment; emitted: () => string } {
    const file = join(this.#folder, `events-${++this.#calls}.jsonl`);
    const env = {
      PATH: [packagePath('templates/hats/path'), path].join(delimiter),
      VRALPHY_EVENTS_FILE: file,
      VRALPHY_WORK_FILE: this.#work,
      RALPH_EVENTS_FILE: file,
      RALPH_WAVE_WORKER: wave && '1',
      RALPH_WAVE_ID: wave?.id,
      RALPH_WAVE_INDEX: wave && String(wave.index),
    };
    return { env, emitted: () => readIfPresent(file) ?? '' };
  }

  workItems(): WorkItem[] {
    return readWorkItems(readIfPresent(this.#work) ?? '');
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
