import { addCase, type OutputReader, type TestReport } from './report.ts';

const TEST = /^(?:(FAIL|ERROR): )?(\w+) \(([\w.]+)\)(.*)/;
const NOT_A_TEST = /^(?:setUp|tearDown)(?:Class|Module)|_FailedTest/;

/** Reads the text of Python's `unittest -v`. */
export class UnittestReader implements OutputReader {
  readonly #reports: TestReport[] = [];
  #failed: string[] = [];
  #passed: string[] = [];
  #current: string | null = null;
  #ended = false;

  read(line: string): void {
    const [, failed, method, owner = '', rest = ''] = TEST.exec(line) ?? [];
    // Python 3.11 added the method to the name in brackets.
    const name = method && `${owner.endsWith(`.${method}`) ? owner.slice(0, -method.length - 1) : owner} > ${method}`;
    if (name && failed) this.#failed.push(structuredClone(name + rest));
    else if (name) this.#current = structuredClone(name);
    if (this.#current && /(?:^|\.\.\. )ok$/.test(line)) {
      this.#passed.push(this.#current);
      this.#current = null;
    }
    if (/^Ran \d+ tests? in /.test(line)) this.#ended = true;
    else if (this.#ended && /^(?:OK|FAILED)\b/.test(line)) this.#finish(line);
  }

  reports(): TestReport[] {
    return this.#reports;
  }

  #finish(summary: string): void {
    const counts = [...summary.matchAll(/(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/g)];
    const declared = counts.reduce((sum, [, count]) => sum + Number(count), 0);
    const named = this.#failed.every((name) => !name.split(' > ').some((part) => NOT_A_TEST.test(part)));
    const report: TestReport = { cases: [], complete: named && declared === this.#failed.length };
    for (const name of this.#failed) addCase(report, [name], 'failed');
    for (const name of this.#passed) addCase(report, [name], 'passed');
    this.#reports.push(report);
    this.#failed = [];
    this.#passed = [];
    this.#ended = false;
  }
}
