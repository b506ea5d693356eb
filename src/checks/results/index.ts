import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Check } from '../../kernel/check.ts';
import type { Environment } from '../../system/command.ts';
import { type LeafCommand, programsRunBy } from './chain.ts';
import { readReport, watchFiles } from './files.ts';
import { GoReader } from './go.ts';
import { DocumentReader } from './printed.ts';
import { hasFailure, merge, nameTests, type OutputReader, type TestNames, type TestReport } from './report.ts';
import { askForResults, mayRunTests, type Request, stopsEarly } from './runners.ts';
import { TapReader } from './tap.ts';

/** Lines that show a failure other than of a test. Runners print these, but leave them out of their results. */
const OTHER_FAILURE = new RegExp(
  [
    String.raw`^⎯+ (?:Unhandled Errors?|Failed Suites|Startup Error)`,
    String.raw`^ *● Test suite failed to run|^Test Suites: .* \d+ of \d+ total`,
    String.raw`^(?:Jest: |ERROR: Coverage ).*threshold|^(?:FAIL Required test coverage|ERROR: Coverage failure)`,
    String.raw`^[#ℹ] (?:(?:Error|Warning): .*asynchronous activity|Error: .*coverage does not meet|cancelled [1-9])`,
    '^!{3,} .* !{3,}$|^INTERNALERROR>',
    String.raw`^\[INFO\] .* SKIPPED$|^\[ERROR\] .*(?:forked VM terminated|error in the forked process|was a timeout)`,
    String.raw`^\[ERROR\] Failed to execute goal (?!\S*surefire)`,
    "^Execution failed for task '(?![^']*:(?:test|\\w+Test)')|Gradle Test Executor.* finished with non-zero",
  ].join('|'),
);

/** Gets the names of the tests out of one run of a check. */
export class TestReading {
  /** The check's command and environment, with the runner asked for its results. */
  readonly run: string;
  readonly env: Environment;
  readonly #cwd: string;
  readonly #folder = mkdtempSync(join(tmpdir(), 'vralphy-results-'));
  readonly #chain: LeafCommand[] | null;
  readonly #readers: OutputReader[];
  readonly #written: (() => string[]) | null;
  /** The report's path is an argument of the last step, so no earlier step writes a report. */
  readonly #onlyLastStepReports: boolean;
  #hasOtherFailure = false;

  constructor(check: Check, cwd: string, env: Environment) {
    this.#cwd = cwd;
    const run = check.run.trimEnd().replace(/\bpnpm test\b/g, 'pnpm run test');
    this.#chain = programsRunBy(run, cwd);
    const last = this.#chain?.at(-1);
    const request: Request = last && !check.results ? askForResults(last, this.#chain ?? [], this.#folder) : {};
    const args = request.args && last?.argsSeparator !== null ? `${last?.argsSeparator} ${request.args}` : '';
    const added = Object.entries(request.env ?? {}).map(([name, value]) => [
      name,
      `${env[name] ?? ''} ${value}`.trim(),
    ]);
    const glob = check.results ?? request.files;
    this.run = run + args;
    this.env = { ...env, ...(Object.fromEntries(added) as Environment) };
    this.#onlyLastStepReports = args.includes(this.#folder);
    this.#written = glob ? watchFiles(glob, cwd) : null;
    this.#readers = request.reader ? [request.reader] : [new TapReader(), new DocumentReader(), new GoReader()];
  }

  read(line: string): void {
    this.#hasOtherFailure ||= OTHER_FAILURE.test(line.slice(0, 500));
    for (const reader of this.#readers) reader.read(line);
  }

  /** `null` unless the results are complete and account for the exit code. */
  async finish(exitCode: number, redact: (text: string) => string): Promise<TestNames | null> {
    const reports = await this.#reports();
    const all = merge(reports);
    const explained = exitCode === 0 ? !hasFailure(all) : this.#explainsFailure(reports, exitCode);
    if (reports.length === 0 || !all.complete || !explained) return null;
    const roots = [realpathSync(this.#cwd), this.#cwd];
    const relative = (name: string) => roots.reduce((rest, root) => rest.replaceAll(`${root}/`, ''), name);
    return nameTests(all, (name) => redact(relative(name).replaceAll('file://', '')));
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  async #reports(): Promise<TestReport[]> {
    const read = (paths: string[]) => Promise.all(paths.map(readReport));
    if (this.#written) {
      const files = await read(this.#written());
      return files.length > 0 ? [merge(files)] : [];
    }
    const asked = readdirSync(this.#folder).filter((name) => !name.startsWith('reporter.'));
    if (asked.length > 0 || this.#onlyLastStepReports) return read(asked.map((name) => join(this.#folder, name)));
    return (await Promise.all(this.#readers.map(async (reader) => reader.reports()))).flat();
  }

  /** Tests must have failed in the chain's last step: after any other, the rest of the chain never ran. */
  #explainsFailure(reports: TestReport[], exitCode: number): boolean {
    const last = this.#chain?.at(-1);
    if (!this.#chain || !last || !mayRunTests(last) || this.#chain.some(stopsEarly) || this.#hasOtherFailure)
      return false;
    const runs = this.#onlyLastStepReports ? 1 : this.#chain.filter(mayRunTests).length;
    const killed = exitCode > 128 && last.program !== 'mocha';
    return !killed && reports.length === runs && reports.some(hasFailure);
  }
}
