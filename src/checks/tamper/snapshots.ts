import { plainText } from '../../formats/text.ts';
import type { FileDiff, Finding } from '../../kernel/check.ts';
import { pair } from '../../plan/pair.ts';

/** Jest, Vitest and node:test keep many snapshots in a file, and so does syrupy. */
const ENTRY_TITLE = /^(?:exports\[`.*`\] = |# name: .*)/m;
const HEADER = /^(?:\/\/ \w+ Snapshot v.*|# serializer version.*|---\nsource: [^]*?\n---)/;

export function compareSnapshots(diffs: readonly FileDiff[]): Finding[] {
  const entries = (side: 'before' | 'after') =>
    diffs.flatMap((diff) =>
      plainText(diff[side])
        .replace(HEADER, '')
        .split(ENTRY_TITLE)
        .map((entry) => ({ path: diff.path, value: entry.trim() }))
        .filter(({ value }) => value),
    );
  const old = entries('before');
  const kept = pair(old, entries('after'), [({ path, value }) => `${path}\0${value}`, ({ value }) => value]);
  const changed = new Set(old.filter((entry) => !kept.has(entry)).map(({ path }) => path));
  return [...changed].map((path) => ({ path, text: 'stored expected output was changed or removed' }));
}
