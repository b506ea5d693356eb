import { join } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { messageOf } from '../../errors.ts';
import { jsonWith } from '../../formats/json.ts';
import { findRun } from '../../journal/find-runs.ts';
import type { RunFolder } from '../../journal/runs.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { writeWhole } from '../../system/files.ts';

const SHORTEST_REST_MS = 1000;
/** So that writing takes at most a fiftieth of a run's time, however long the run grows. */
const REST_FOR_EACH_MS = 50;
const NEWS = new Set<JournalEntry['type']>(['landed', 'parked', 'rejected', 'waiting', 'paused', 'resumed']);

/** Keeps `report.md` and `report.json` in a run's folder current. No task waits for it. */
export class ReportSaver {
  readonly #run: RunFolder;
  readonly #setup: Setup;
  #restMs = SHORTEST_REST_MS;
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(run: RunFolder, setup: Setup) {
    this.#run = run;
    this.#setup = setup;
  }

  observe({ type }: JournalEntry): void {
    if (this.#timer || !NEWS.has(type)) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      // Only a failure of the last writing is worth the user's attention.
      this.#writing = this.#writing.then(() => this.#write()).catch(() => {});
    }, this.#restMs).unref();
  }

  /** Writes the report of the ended run. */
  async close(): Promise<void> {
    clearTimeout(this.#timer);
    await this.#writing;
    await this.#write().catch((error) =>
      this.#setup.view.say('warning', `The report could not be saved: ${messageOf(error)}`),
    );
  }

  async #write(): Promise<void> {
    const { root, env, redact } = this.#setup;
    const where = { cwd: root, env };
    const startedAt = performance.now();
    const [{ reportOn }, { reportMarkdown }] = await Promise.all([import('./report.ts'), import('./markdown.ts')]);
    const report = await reportOn(findRun(where, this.#run.id), where);
    const json = jsonWith(redact, report, 2);
    writeWhole(join(this.#run.path, 'report.json'), `${json}\n`);
    writeWhole(join(this.#run.path, 'report.md'), reportMarkdown(JSON.parse(json)));
    this.#restMs = Math.max(SHORTEST_REST_MS, (performance.now() - startedAt) * REST_FOR_EACH_MS);
  }
}
