import { addCase, type OutputReader, type TestReport } from './report.ts';

const TARGET = /^ +(?:Running (?:unittests )?(\S+) \(.*?([^/]+)-[\da-f]+\)|Doc-tests (\S+))/;
const TEST = /^test (.+?) \.\.\. (ok|FAILED|ignored)/;
const RESULT = /^test result: \w+\. (\d+) passed; (\d+) failed/;
const OUTCOMES = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' } as const;

/** Reads the text of `cargo test`, with both streams in one. */
export class CargoReader implements OutputReader {
  readonly #report: TestReport = { cases: [], complete: true };
  #target: string[] = [];
  /** How many tests the current harness has passed or failed so far. `null` between harnesses. */
  #testsInHarness: number | null = null;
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
    const complete =
      this.#report.complete && this.#testsInHarness === null && this.#failedHarnesses === this.#failedTargets;
    return this.#seen ? [{ ...this.#report, complete }] : [];
  }

  #startHarness(): void {
    if (this.#testsInHarness !== null) this.#report.complete = false;
    this.#testsInHarness = 0;
    this.#seen = true;
  }

  #addTest(name: string, outcome: 'passed' | 'failed' | 'skipped'): void {
    // A doc test's line number changes with every edit above it.
    addCase(this.#report, [...this.#target, name.replace(/ \(line \d+\)| - should panic$/g, '')], outcome);
    if (this.#testsInHarness !== null && outcome !== 'skipped') this.#testsInHarness++;
  }

  #endHarness(passed: number, failed: number): void {
    if (this.#testsInHarness !== passed + failed) this.#report.complete = false;
    if (failed > 0) this.#failedHarnesses++;
    this.#testsInHarness = null;
  }
}
