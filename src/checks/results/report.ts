export type TestOutcome = 'passed' | 'failed' | 'skipped';

export interface TestCase {
  name: string;
  outcome: TestOutcome;
}

/** One run of one test runner. */
export interface TestReport {
  cases: TestCase[];
  /** False when the run was cut short, or something other than a named test failed. */
  complete: boolean;
}

export interface TestNames {
  failed: string[];
  passed: string[];
}

/** Finds reports in a command's output, line by line. */
export interface OutputReader {
  read(line: string): void;
  reports(): TestReport[] | Promise<TestReport[]>;
}

const MAX_CASES = 100_000;
const MAX_NAME_LENGTH = 1000;

export function brokenReport(): TestReport {
  return { cases: [], complete: false };
}

export function addCase(report: TestReport, parts: (string | undefined)[], outcome: TestOutcome): void {
  if (report.cases.length >= MAX_CASES) report.complete = false;
  // A slice of a string keeps the whole chunk of output in memory. A copy does not.
  else
    report.cases.push({ name: structuredClone(parts.filter(Boolean).join(' > ').slice(0, MAX_NAME_LENGTH)), outcome });
}

export function hasFailure({ cases }: TestReport): boolean {
  return cases.some(({ outcome }) => outcome === 'failed');
}

export function merge(reports: TestReport[]): TestReport {
  return { cases: reports.flatMap(({ cases }) => cases), complete: reports.every(({ complete }) => complete) };
}

/** Runners report a file that did not load as a failed test with the file's name. */
export function isFileName(name: string): boolean {
  return /^(?:\/.*|\S+)\.[cm]?[jt]sx?$/.test(name);
}

/** Tests with the same name are numbered, so that accepting the failure of one does not accept that of the others. */
export function nameTests({ cases }: TestReport, tidy: (name: string) => string): TestNames {
  const names: TestNames = { failed: [], passed: [] };
  const uses = new Map<string, number>();
  for (const { name: raw, outcome } of cases) {
    let name = tidy(raw);
    for (let count = uses.get(name); count; count = uses.get(name)) {
      uses.set(name, count + 1);
      name = `${name} (${count + 1})`;
    }
    uses.set(name, 1);
    if (outcome !== 'skipped') names[outcome].push(name);
  }
  return names;
}
