// Works out what a change's files would hold without its work. A test that fails on them depends on what the work does,
// and not merely on its being there: every new name is still defined, and every file still compiles.

import type { FileDiff } from '../../kernel/check.ts';
import { grammarOf } from '../syntax/grammars.ts';
import { parse } from '../syntax/parse.ts';
import { applyEdits, replace } from './edits.ts';
import { roleOf } from './files.ts';
import type { Item } from './languages/language.ts';
import { attributesOf, isInlineTest } from './languages/rust.ts';
import { Pairs, readSourceChange, type SourceChange, withMembers } from './pairs.ts';
import { acceptsOldCalls, FileRewrite, rewritten } from './rewrite.ts';

export interface TakenAway {
  /** The text of each file without the work, or `null` where it is removed. Files that stay as they are are left out. */
  files: Map<string, string | null>;
  /** The names of new or changed code that could not be taken away, such as types. */
  kept: string[];
  /** What was done to each source file that was parsed. */
  rewrites: FileRewrite[];
}

/** Tests, their data, manifests and the settings of test runners stay as they are. */
export async function takeAway(files: readonly FileDiff[]): Promise<TakenAway> {
  const texts = new Map<string, string | null>();
  const changes: SourceChange[] = [];
  for (const file of files) {
    const role = roleOf(file.path);
    // Both sides of a binary file are empty, so it can be removed and cannot be put back.
    if (role === 'test' || role === 'tooling' || (file.status !== 'added' && file.before === file.after)) continue;
    const change = role === 'code' ? await readSourceChange(file) : null;
    if (change) changes.push(change);
    else texts.set(file.path, file.status === 'added' ? null : file.before);
  }

  const pairs = new Pairs(changes);
  let rewrites = rewriteAll(changes, pairs, false);
  if (rewrites.every(({ edits }) => edits.length === 0)) rewrites = rewriteAll(changes, pairs, true);
  for (const { change, edits } of rewrites) {
    const { path, status, before, after, language, oldItems } = change;
    if (status === 'deleted' && !oldItems.some((old) => pairs.isKept(old))) texts.set(path, before);
    else if (status === 'deleted') texts.set(path, await withoutMoved(change, pairs));
    // The new text is appended as a comment, so that a test which only searches it still passes.
    else if (edits.length > 0) texts.set(path, `${await rewritten(change, edits)}\n${language.inert(after)}\n`);
  }
  return { files: texts, kept: rewrites.flatMap(({ kept }) => kept).filter(Boolean), rewrites };
}

/** A Rust file without its `#[cfg(test)]` modules and `#[test]` functions. Any other file is returned as it is. */
export async function withoutInlineTests(path: string, text: string): Promise<string> {
  const syntax = grammarOf(path) === 'rust' ? await parse(path, text) : null;
  const tests = syntax?.root.outermost(isInlineTest) ?? [];
  return applyEdits(
    text,
    tests.map((node) => replace({ start: (attributesOf(node)[0] ?? node).start, end: node.end }, '')),
  );
}

function rewriteAll(changes: readonly SourceChange[], pairs: Pairs, emptiesConstants: boolean): FileRewrite[] {
  const reshaped = new Set<string>();
  const emptied = new Set<string>();
  for (const { items, language } of changes) {
    for (const item of withMembers(items)) {
      if (item.kind !== 'function') continue;
      const old = pairs.oldOf(item);
      if (old?.kind !== 'function') emptied.add(item.name);
      else if (!acceptsOldCalls(language.signatureOf(item.definition), language.signatureOf(old.definition)))
        reshaped.add(item.name);
    }
  }
  return changes.map((change) => new FileRewrite(change, { pairs, reshaped, emptied, emptiesConstants }));
}

/** A deleted Go file, without what has moved to the other files of its package. */
function withoutMoved(change: SourceChange, pairs: Pairs): Promise<string> {
  const { before, oldItems, language } = change;
  const header = oldItems[0]?.node.text ?? before;
  const textOf = (old: Item) => (old.kind === 'import' ? old.only(old.names) : language.restored(old));
  const rest = oldItems.filter((old) => old.kind !== 'other' && !old.isPart && !pairs.isKept(old));
  return rewritten({ ...change, after: [header, ...rest.map(textOf)].join('\n') }, []);
}
