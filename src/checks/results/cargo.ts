import { addCase, type OutputReader, type TestReport } from './report.ts';

const TARGET = /^ +(?:Running (?:unittests )?(\S+) \(.*?([^/]+)-[\da-f]+\)|Doc-tests (\S+))/;
const TEST = /^test (.+?) \.\.\. (ok|FAILED|ignored)/;
const RESULT = /^test result: \w+\. (\d+) passed; (\d+) failed/;
const OUTCOMES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;

/** Reads the text of `cargo test`, with both streams in one. */
export class CargoReader implements OutputReader {
  readonly #report: TestReport = { cases: [], whole: true };
  #target: string[] = [];
  /** The tests of the harness that is running, less those already summed up. */
  #unsummed: number | null = null;
  #failedHarnesses = 0;
  /** Cargo gives this number only when it went on past failing targets. */
  #failedTargets = 0;
  #seen = false;

  read(line: string): void {
    const target = TARGET.exec(line);
    const test = TEST.exec(line);
    const result = RESULT.exec(line);
    if (target) this.#target = target[3] ? [target[3], 'doc'] : [target[2] ?? '', target[1] ?? ''];
    else if (/^running \d+ tests?$/.test(line)) this.#startHarness();
    else if (test) this.#addTest(test[1] ?? '', OUTCOMES[test[2] as keyof typeof OUTCOMES]);
    else if (result) this.#endHarness(Number(result[1]), Number(result[2]));
    else this.#failedTargets += Number(/^error: (\d+) targets? failed/.exec(line)?.[1] ?? 0);
  }

  reports(): TestReport[] {
    const whole = this.#report.whole && this.#unsummed === null && this.#failedHarnesses === this.#failedTargets;
    return this.#seen ? [{ ...this.#report, whole }] : [];
  }

  #startHarness(): void {
    if (this.#unsummed !== null) this.#report.whole = false;
    this.#unsummed = 0;
    this.#seen = true;
  }

  #addTest(name: string, outcome: 'passed' | 'failed' | 'skipped'): void {
    // A doc test's line number changes with every edit above it.
    addCase(this.#report, [...this.#target, name.replace(/ \(line \d+\)| - should panic$/g, '')], outcome);
    if (this.#unsummed !== null && outcome !== 'skipped') this.#unsummed++;
  }

  #endHarness(passed: number, failed: number): void {
    if (this.#unsummed !== passed + failed) this.#report.whole = false;
    if (failed > 0) this.#failedHarnesses++;
    this.#unsummed = null;
  }
}
