import { bestEffort } from '../../errors.ts';
import { addCase, brokenReport, hasFailure, merge, type TestReport } from './report.ts';

interface JestFile {
  name: string;
  status: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string }[];
}

interface JestResults {
  testResults: JestFile[];
  numRuntimeErrorTestSuites?: number;
  numTotalTestSuites: number;
  wasInterrupted?: boolean;
}

interface MochaTest {
  file?: string;
  fullTitle: string;
  err: { message?: string };
}

interface MochaResults {
  stats: { passes: number; failures: number; pending: number };
  tests: MochaTest[];
  pending: MochaTest[];
  failures: MochaTest[];
}

/** Reads the JSON results of Jest, Vitest or Mocha. */
export function readJsonResults(text: string): TestReport {
  const read = (results: JestResults | MochaResults) => ('stats' in results ? readMocha(results) : readJest(results));
  return bestEffort(() => read(JSON.parse(text))) ?? brokenReport();
}

function readJest(results: JestResults): TestReport {
  const report = merge(results.testResults.map(readJestFile));
  // Vitest leaves this field out, and counts `describe` blocks as suites.
  const isJest = results.numRuntimeErrorTestSuites !== undefined;
  const filesMissing = isJest && results.numTotalTestSuites !== results.testResults.length;
  return results.numRuntimeErrorTestSuites || results.wasInterrupted || filesMissing ? brokenReport() : report;
}

function readJestFile(file: JestFile): TestReport {
  const report: TestReport = { cases: [], complete: true };
  for (const { ancestorTitles, title, status } of file.assertionResults) {
    addCase(
      report,
      [file.name, ...ancestorTitles, title],
      status === 'passed' || status === 'failed' ? status : 'skipped',
    );
  }
  return file.status === 'failed' && !hasFailure(report) ? brokenReport() : report;
}

function readMocha({ stats, tests, pending, failures }: MochaResults): TestReport {
  const report: TestReport = { cases: [], complete: true };
  const key = (test: MochaTest) => `${test.file} ${test.fullTitle}`;
  const skipped = new Set(pending.map(key));
  for (const test of tests) {
    const failed = Object.keys(test.err).length > 0;
    addCase(report, [test.file, test.fullTitle], failed ? 'failed' : skipped.has(key(test)) ? 'skipped' : 'passed');
  }
  // A failed hook or a stray exception is among the failures, but not among the tests.
  const named = report.cases.filter(({ outcome }) => outcome === 'failed').length;
  return named === failures.length && tests.length === stats.passes + stats.failures + stats.pending
    ? report
    : brokenReport();
}
