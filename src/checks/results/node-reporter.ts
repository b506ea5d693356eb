import { addCase, brokenReport, type TestReport } from './report.ts';

/**
 * A reporter for `node --test`. The built-in ones name no files, and when a test file dies after a failure, they
 * give a complete-looking result without the tests that never ran.
 */
export const NODE_REPORTER = `import { writeFileSync } from 'node:fs';
export default async function* (source) {
  const events = [];
  for await (const { type, data } of source) {
    if (!/^test:(enqueue|start|pass|fail)$/.test(type)) continue;
    const { name, nesting, file, skip, todo, details } = data;
    const cause = details?.error?.failureType;
    events.push({ type, name, nesting, file, cause, skipped: !!(skip || todo), suite: details?.type === 'suite' });
  }
  writeFileSync(new URL(process.pid + '.node-events', import.meta.url), JSON.stringify(events));
}
`;

interface NodeEvent {
  type: 'test:enqueue' | 'test:start' | 'test:pass' | 'test:fail';
  name: string;
  nesting: number;
  file?: string;
  cause?: string;
  skipped: boolean;
  suite: boolean;
}

export function readNodeEvents(text: string): TestReport {
  const report: TestReport = { cases: [], complete: true };
  const titles: string[] = [];
  let unfinished = 0;
  for (const { type, name, nesting, file, cause, skipped, suite } of JSON.parse(text) as NodeEvent[]) {
    const failed = type === 'test:fail' && !skipped;
    if (nesting === 0 && (file === name || file?.endsWith(`/${name}`))) {
      if (failed) return brokenReport();
    } else if (type === 'test:enqueue') unfinished++;
    else if (type === 'test:start') titles[nesting] = name;
    else {
      unfinished--;
      if (cause === 'subtestsFailed' || (suite && !failed)) continue;
      if (failed && (suite || cause === 'hookFailed' || cause === 'cancelledByParent')) return brokenReport();
      addCase(report, [file, ...titles.slice(0, nesting), name], failed ? 'failed' : skipped ? 'skipped' : 'passed');
    }
  }
  return unfinished > 0 ? brokenReport() : report;
}
