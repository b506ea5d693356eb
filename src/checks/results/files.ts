import { readFileSync, statSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { GO_EVENT, GoReader } from './go.ts';
import { readNodeEvents } from './node-reporter.ts';
import { readDocument } from './printed.ts';
import { brokenReport, merge, type TestReport } from './report.ts';
import { TapReader } from './tap.ts';

const MAX_FILE_BYTES = 20_000_000;

/** Notes the files that match now. Returns a function that lists those that have been written since. */
export function watchFiles(glob: string, cwd: string): () => string[] {
  const stamps = () => {
    const paths = globSync(glob, { cwd, absolute: true, dot: true, ignore: ['**/node_modules/**', '**/.git/**'] });
    return new Map(paths.sort().map((path) => [path, statSync(path, { throwIfNoEntry: false })?.ctimeMs]));
  };
  const before = stamps();
  return () => [...stamps()].filter(([path, stamp]) => stamp !== before.get(path)).map(([path]) => path);
}

/** A file that cannot be read or understood gives an incomplete report. */
export async function readReport(path: string): Promise<TestReport> {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) return brokenReport();
    const text = readFileSync(path, 'utf8').trimStart();
    if (path.endsWith('.node-events')) return readNodeEvents(text);

    if (GO_EVENT.test(text)) return readLines(text, new GoReader());
    return /^[{<]/.test(text) ? await readDocument(text) : readLines(text, new TapReader());
  } catch {
    return brokenReport();
  }
}

function readLines(text: string, reader: GoReader | TapReader): TestReport {
  for (const line of text.split(/\r?\n/)) reader.read(line);
  const reports = reader.reports();
  return reports.length > 0 ? merge(reports) : brokenReport();
}
