// A failure may be no fault of the work. Before an agent is paid to fix it, the check runs again to tell these apart:
//
//   a collision    it failed because another worker had its port, database or file. From then on it takes turns.
//   a fixed port   it fails because it was given a worker's PORT. From then on it goes without, and takes turns.
//   a flaky test   it passes twice on the same files. The test is named, and is excused unless the task has touched it.

import { LAYOUT } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import type { ChangedFile, Check } from '../../kernel/check.ts';
import { note } from '../../kernel/events.ts';
import type { CheckRunner, Manner, Occasion, Trial } from '../check-runner.ts';
import { failedTestsIn, hasTouchedFailure } from './failed-tests.ts';

const IN_USE =
  /EADDRINUSE|address (?:is )?already in use|port \S+ (?:is |was )?(?:already )?(?:in use|allocated|used)|port is already allocated|database (?:table )?is locked|SQLITE_BUSY|being accessed by other users|deadlock (?:detected|found)|container name .* is already in use/i;
const CONNECTS = /localhost|127\.0\.0\.1|ECONNREFUSED|connection refused|fetch failed|(?:failed to|couldn't) connect/i;
const FIRST_WAIT_MS = 1000;
/** For a check that is known to collide, and whose output does not say that it has. */
const MOST_BLIND_WAITS = 3;

export interface Subject extends Occasion {
  /** What the task has changed. */
  files: readonly ChangedFile[];
  /** A check that takes longer costs more to run again than an agent does. */
  worthRerunMs: number;
}

/** `remark` is for the next brief. */
export type Verdict = Trial & { remark?: string };

/** Everything that follows from one failed run of a check. */
export class Reruns {
  readonly #runner: CheckRunner;
  readonly #check: Check;
  readonly #subject: Subject;
  readonly #first: Trial;
  readonly #isQuick: boolean;

  constructor(runner: CheckRunner, check: Check, subject: Subject, first: Trial) {
    this.#runner = runner;
    this.#check = check;
    this.#subject = subject;
    this.#first = first;
    this.#isQuick = first.durationMs <= subject.worthRerunMs;
  }

  /** Only the `retries` that the user has set. */
  async retry(failed: Verdict = this.#first): Promise<Verdict> {
    let last = failed;
    for (let left = this.#check.retries; left > 0 && !last.isGreen && !this.#isAborted; left--)
      last = await this.#run({ flakyTests: this.failedTests });
    return last;
  }

  async judge(): Promise<Verdict> {
    const { company } = this.#first;
    const isSuspect = company.checks.size > 0 || (company.hasAgent && (this.#isQuick || saysInUse(this.#first)));
    const mayExcuse = this.#mayExcuse();
    const again = isSuspect || mayExcuse ? await this.#runUndisturbed() : this.#first;
    if (again.isGreen) return this.retry(await this.#explainPass(again, mayExcuse));
    return (await this.#tryFixedPort(again)) ?? this.retry(again);
  }

  get #isAborted(): boolean {
    return this.#subject.signal.aborted;
  }

  get failedTests(): string[] {
    return failedTestsIn(this.#first).map(this.#runner.folder.setup.redact);
  }

  get #isTouched(): boolean {
    const { root } = this.#runner.folder.setup;
    return hasTouchedFailure(this.#first, this.#check.run, { root, files: this.#subject.files });
  }

  /** Where the user has set `retries`, those alone decide. */
  #mayExcuse(): boolean {
    return this.#isQuick && this.#check.retries === 0 && !this.#check.isNeverRetried && !this.#isTouched;
  }

  /** The check has failed, and has then passed with no other beside it. */
  async #explainPass(pass: Trial, mayExcuse: boolean): Promise<Verdict> {
    const { checks } = this.#runner;
    const { company } = this.#first;
    const metCheck = company.checks.size > 0;
    if (metCheck || company.hasAgent) {
      if (saysInUse(this.#first) || (metCheck && checks.collides(this.#check))) return this.#takeTurns(pass);
      const doubled = await this.#run({ isDoubled: true });
      if (!doubled.isGreen && !this.#isAborted) {
        const alone = await this.#runUndisturbed();
        return alone.isGreen ? this.#takeTurns(alone) : alone;
      }
    }
    // Two copies in one folder do not show every collision, so it also counts that several tasks have met one.
    if (!metCheck) checks.clearSuspicion(this.#check);
    else if (checks.suspect(this.#check, this.#subject.taskId)) this.#takeTurns(pass);
    const last = mayExcuse ? await this.#runUndisturbed({ flakyTests: this.failedTests }) : null;
    if (last?.isGreen) return last;
    const remark = `This failure is flaky: the check also passed on the same files. Make ${listed(this.failedTests, 3) || 'the test'} reliable.`;
    return { ...(last ?? this.#first), remark };
  }

  #takeTurns(pass: Trial): Trial {
    const { checks, folder } = this.#runner;
    const { name } = this.#check;
    if (checks.learnCollision(this.#check, this.#first.company.checks)) {
      note(
        folder.journal,
        `${name} fails while another worker runs checks, so such checks now run one at a time (${this.#first.summary}). ` +
          `To run them side by side, give each worker its own $PORT, database and files, and set "exclusive": false in ${LAYOUT.config}.`,
      );
    }
    return pass;
  }

  /** A server may follow PORT while its tests call a port that is written into them. */
  async #tryFixedPort(failed: Trial): Promise<Trial | null> {
    const { checks, folder } = this.#runner;
    const check = this.#check;
    const hasWorkersPort = folder.port && !this.#subject.variables?.PORT && !checks.needsFixedPort(check);
    const mayNeedIt = CONNECTS.test(`${check.run}\n${failed.excerpt}`) || (this.#isQuick && checks.isGeneral(check));
    if (!hasWorkersPort || !mayNeedIt || checks.passedWithPort.has(check.run)) return null;
    // One pass could be luck, so it has to fail with PORT once more, and pass without it once more.
    const withoutPort = () => this.#runUndisturbed({ withoutPort: true });
    if (!(await withoutPort()).isGreen || (await this.#run({})).isGreen) return null;
    const pass = await withoutPort();
    if (!pass.isGreen) return null;
    if (checks.learnFixedPort(check))
      note(folder.journal, `${check.name} fails if PORT is set, so it now runs without that, and one at a time.`);
    return pass;
  }

  /** Another worker's agent may hold what the check needs, so such a failure is waited out. */
  async #runUndisturbed(manner: Manner = {}): Promise<Trial> {
    const { checks } = this.#runner;
    const blindWaits = this.#isQuick && checks.collides(this.#check) ? MOST_BLIND_WAITS : 0;
    for (let waits = 0; ; waits++) {
      const trial = await this.#run(manner);
      const isDisturbed = trial.company.hasAgent && (saysInUse(trial) || waits < blindWaits);
      if (trial.isGreen || !isDisturbed || this.#isAborted) return trial;
      await checks.turns.waitForAgents(FIRST_WAIT_MS * 2 ** waits, this.#subject.signal);
    }
  }

  /** A check that passes only on what it wrote the last time would fail in a fresh clone. */
  async #run(manner: Manner): Promise<Trial> {
    if (this.#isAborted) return this.#first;
    const { company, startedAt } = this.#first;
    await this.#runner.folder.undoWritesSince(startedAt);
    const isAlone = company.checks.size > 0 || company.hasAgent || manner.withoutPort;
    return this.#runner.run(this.#check, this.#subject, { ...manner, isAlone });
  }
}

function saysInUse({ excerpt }: Trial): boolean {
  return IN_USE.test(excerpt);
}
