// The plan records which version of each spec it was made from. The record is a comment in the plan itself, so it is
// committed, cloned, reverted and deleted together with the tasks that it describes.

import type { LineRange } from './lines.ts';
import type { Plan } from './parse.ts';
import { insertionPoint, Rewrite, textsOf } from './rewrite.ts';

/** Each spec's digest, by its path. */
export type PlannedSpecs = ReadonlyMap<string, string>;

const OPENING = '<!-- vralphy plan last read these specs, and keeps this list itself:';
const ENTRY = /^\s*([\da-f]{12}) (.+?)\s*$/;

/** `null` for a plan that has no record, as when a person or an earlier version wrote it. */
export function plannedSpecsIn(plan: Plan): PlannedSpecs | null {
  const records = recordsIn(plan);
  const entries = records.flatMap((range) => textsOf(plan, range)).map((line) => ENTRY.exec(line));
  if (records.length === 0) return null;
  return new Map(entries.flatMap((entry) => (entry ? [[decoded(entry[2] ?? ''), entry[1] ?? '']] : [])));
}

export function withPlannedSpecs(plan: Plan, specs: PlannedSpecs): Plan {
  const rewrite = new Rewrite(plan);
  const record = [OPENING, ...[...specs].map(([path, digest]) => `${digest} ${encoded(path)}`), '-->'];
  const [first, ...copies] = recordsIn(plan);
  for (const copy of copies) rewrite.remove(copy);
  if (first) return rewrite.replace(first, record).apply();
  if (specs.size === 0) return plan;
  const { lines } = plan.layout;
  const at = insertionPoint(plan, 0, lines.length, lines.length);
  return rewrite.insert(at, at > 0 && lines[at - 1]?.kind !== 'blank' ? ['', ...record] : record).apply();
}

function recordsIn({ layout }: Plan): LineRange[] {
  return layout.lines.flatMap(({ text, opens }, line) =>
    opens?.kind === 'comment' && opens.closed && text.trim() === OPENING ? { line, end: line + opens.length } : [],
  );
}

/** A path must not end the line or the comment. */
function encoded(path: string): string {
  return path.replace(/[%>\n\r]/g, encodeURIComponent);
}

function decoded(path: string): string {
  return path.replace(/%(?:25|3E|0A|0D)/g, decodeURIComponent);
}
