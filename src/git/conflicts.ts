// Reads the three versions of a file that git could not merge.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Git } from './git.ts';

/** `landed` is the version on the branch, and `work` the one that is being applied to it. Both were made from `base`. */
export interface Sides<Value = string> {
  base: Value;
  landed: Value;
  work: Value;
}

/** Longer than any marker that a file would quote. */
const MARKER_SIZE = 77;
const CONFLICT = new RegExp(
  `^<{${MARKER_SIZE}}.*\\r?\\n([^]*?)^\\|{${MARKER_SIZE}}.*\\r?\\n([^]*?)^={${MARKER_SIZE}}\\r?\\n([^]*?)^>{${MARKER_SIZE}}.*\\r?\\n`,
  'gm',
);

/** `null` if a side has deleted the file, or it is not UTF-8 text. The base is empty if both sides have added it. */
export async function readSides(git: Git, path: string): Promise<Sides | null> {
  // It names a temporary file for each stage, or a dot for one that is missing.
  const output = await git.query(['checkout-index', '--stage=all', '--temp', '--', path]);
  const [base, landed, work] = (output?.split('\t', 1)[0]?.split(' ') ?? []).map((name) => {
    if (!name.startsWith('.merge_')) return undefined;
    const text = readFileSync(join(git.top, name), 'utf8');
    rmSync(join(git.top, name));
    return text;
  });
  if (landed === undefined || work === undefined || /[\0\uFFFD]/.test(`${base}${landed}${work}`)) return null;
  return { base: base ?? '', landed, work };
}

/** Merges the sides line by line, with `resolve` for each place where they conflict. `null` if it gives that for any. */
export async function mergeLines(
  git: Git,
  sides: Sides,
  resolve: (conflict: Sides) => string | null,
): Promise<string | null> {
  const folder = join(git.gitDir, 'vralphy', 'sides');
  const lineEnd = sides.landed.includes('\r\n') ? '\r\n' : '\n';
  const isEnded = (text: string) => text === '' || text.endsWith('\n');
  mkdirSync(folder, { recursive: true });
  // Otherwise adding a line after a last line that has no line end would count as changing that line.
  const files = (['landed', 'base', 'work'] as const).map((side) => {
    writeFileSync(join(folder, side), isEnded(sides[side]) ? sides[side] : sides[side] + lineEnd);
    return join(folder, side);
  });
  const options = ['--diff3', `--marker-size=${MARKER_SIZE}`, '--stdout'];
  const { exitCode, stdout } = await git.attempt(['merge-file', ...options, ...files]);
  rmSync(folder, { recursive: true });
  // The exit code counts the conflicts, up to 127.
  let hasFailed = exitCode > 127;
  const merged = stdout.replace(CONFLICT, (_, landed: string, base: string, work: string) => {
    const text = resolve({ base, landed, work });
    hasFailed ||= text === null;
    return text ?? '';
  });
  if (hasFailed) return null;
  return isEnded(sides.landed) || isEnded(sides.work) ? merged : merged.slice(0, -lineEnd.length);
}
