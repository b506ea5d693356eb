import { join } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { messageOf } from '../../errors.ts';
import { jsonWith } from '../../formats/json.ts';
import { findRun } from '../../journal/find-runs.ts';
import type { RunFolder } from '../../journal/runs.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { writeWhole } from '../../system/files.ts';
import { reportMarkdown } from './markdown.ts';
import { reportOn } from './report.ts';

const SHORTEST_DELAY_MS = 1000;
/** The delay grows with the time that the last save took, so that saving takes at most 2% of a run's time. */
const DELAY_PER_WRITING_MS = 50;
const WORTH_SAVING = new Set<JournalEntry['type']>([
  'landed',
  'parked',
  'rejected',
  'waiting',
  'paused',
  'resumed',
  'scenarios-run',
]);

/** Keeps `report.md` and `report.json` in a run's folder current. No task waits for it. */
export class ReportSaver {
  readonly #run: RunFolder;
  readonly #setup: Setup;
  #delayMs = SHORTEST_DELAY_MS;
  #timer: NodeJS.Timeout | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(run: RunFolder, setup: Setup) {
    this.#run = run;
    this.#setup = setup;
  }

  observe({ type }: JournalEntry): void {
    if (this.#timer || !WORTH_SAVING.has(type)) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      // A failure here is ignored, since the save in `close` tries again and reports its own.
      this.#writing = this.#writing.then(() => this.#write()).catch(() => {});
    }, this.#delayMs).unref();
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
    const report = await reportOn(findRun(where, this.#run.id), where);
    const json = jsonWith(redact, report, 2);
    writeWhole(join(this.#run.path, 'report.json'), `${json}\n`);
    writeWhole(join(this.#run.path, 'report.md'), reportMarkdown(JSON.parse(json)));
    this.#delayMs = Math.max(SHORTEST_DELAY_MS, (performance.now() - startedAt) * DELAY_PER_WRITING_MS);
  }
}
