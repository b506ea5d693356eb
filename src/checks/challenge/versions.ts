// The two versions of the work that the tests are run on. Both hold the text of the other in a comment, so a test that
// only searches the source gets the same result from each.

import { posix } from 'node:path';
import type { FileDiff } from '../../kernel/check.ts';
import { parseShell, type ShellStep } from '../detect/shell.ts';
import { coversPath } from '../tamper/paths.ts';
import { roleOf } from './files.ts';
import { rewritten } from './rewrite.ts';
import type { TakenAway } from './take-away.ts';
import type { NewFunction } from './untested.ts';

export type Texts = ReadonlyMap<string, string | null>;

const READS_FILE =
  /readFile|read_text|read_to_string|include_str|ReadFile|readString|readAll|File\.read|\bopen\(|\?raw\b|\b(?:grep|cat)\b/;
const LOOKS_AT_FILE = /^(?:[ef]?grep|rg|cat|test|\[|ls|awk|sed|head|tail|wc|stat)$/;
const PAGE_OR_STYLE = /\.(?:html?|css|s[ac]ss|less)$/;

/**
 * A file that is put back whole cannot carry its new text along. So where a test reads it as text, code, a page or a
 * stylesheet stays as it is. Any other file is left empty and not removed, since being there is not enough.
 */
export function withoutWork(
  taken: TakenAway,
  diffs: readonly FileDiff[],
  tests: readonly FileDiff[],
  checks: readonly string[],
): Texts {
  const readers = [...checks.flatMap(parseShell).map(readByStep), ...tests.map(({ after }) => readByTest(after))];
  const searched = checks
    .flatMap(parseShell)
    .flatMap(({ program, words }) => (/grep$|^rg$/.test(program) ? words : []));
  const texts = new Map(taken.files);
  for (const diff of diffs) {
    const { path } = diff;
    const isWhole = texts.has(path) && !taken.rewrites.some(({ change }) => change.path === path);
    const isRead =
      readers.some((text) => text.includes(posix.basename(path))) ||
      searched.some((operand) => operand === '.' || coversPath(operand, path));
    if (!isWhole || !isRead) continue;
    if (isCode(diff) || PAGE_OR_STYLE.test(path)) texts.delete(path);
    else texts.set(path, texts.get(path) ?? '');
  }
  return texts;
}

/** The part of a step that may name a file which it reads as text. */
function readByStep({ program, words, text }: ShellStep): string {
  if (!LOOKS_AT_FILE.test(program)) return /readFile|existsSync|\bopen\(/.test(text) ? text : '';
  // What `$(...)` runs is not read.
  return words.filter((word) => !/^\$\((?!cat |grep )/.test(word)).join(' ');
}

function readByTest(text: string): string {
  return READS_FILE.test(text) ? text.replace(/^\s*(?:import|require\w*|source|\.|#include) (?!.*\?raw).*/gm, '') : '';
}

/** The work as it is, but for these functions. */
export async function withWork(taken: TakenAway, without: readonly NewFunction[]): Promise<Texts> {
  const texts = new Map<string, string>();
  for (const rewrite of taken.rewrites) {
    const { change } = rewrite;
    const other = taken.files.get(change.path);
    if (!other || change.status === 'deleted') continue;
    const edits = without.flatMap(
      (one) => (one.rewrite === rewrite && change.language.stub(one.item.definition)) || [],
    );
    const text = edits.length > 0 ? await rewritten(change, edits) : change.after;
    texts.set(change.path, `${text}\n${change.language.inert(other)}\n`);
  }
  return texts;
}

export function isCode({ path, before, after }: FileDiff): boolean {
  return roleOf(path).endsWith('code') || (roleOf(path) === 'content' && (after || before).startsWith('#!'));
}
