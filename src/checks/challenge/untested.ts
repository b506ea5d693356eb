// Finds the new functions that no test seems to reach, by following names. A run then confirms it.

import type { FileDiff } from '../../kernel/check.ts';
import { ofType } from '../syntax/node.ts';
import { parse } from '../syntax/parse.ts';
import { roleOf } from './files.ts';
import { type Item, identifiersIn, isIdentifier } from './languages/language.ts';
import { isInlineTest } from './languages/rust.ts';
import { withMembers } from './pairs.ts';
import type { FileRewrite } from './rewrite.ts';

export interface NewFunction {
  rewrite: FileRewrite;
  item: Extract<Item, { kind: 'function' }>;
}

/** The language calls these without their names being written. */
const IMPLICIT =
  /^(?:|default|main|init|constructor|toString|toJSON|String|Error|equals|hashCode|fmt|from|from_str|next|eq|drop|__\w+__|\[.*)$/;
const isImport = ofType('import_statement', 'import_from_statement', 'import_declaration', 'use_declaration');

/** The names that tests use. Importing a name, or asking for its type, is no use of it. */
export async function namesUsedBy(tests: readonly FileDiff[]): Promise<string[]> {
  const names: string[] = [];
  for (const { path, after } of tests) {
    const root = (await parse(path, after))?.root;
    const parts = root && roleOf(path) === 'code' ? root.outermost(isInlineTest) : root ? [root] : [];
    for (const part of parts) {
      const used = part.findAll(
        isIdentifier,
        (node) =>
          isImport(node) ||
          node.type === 'object_pattern' ||
          (node.type === 'unary_expression' && /^typeof [\w.]+$/.test(node.text)),
      );
      for (const { text } of used) names.push(text);
    }
  }
  return names;
}

/**
 * The new functions that neither these names nor the project's older functions lead to. With `isAllUnused`, no test
 * notices the work at all, so it does not matter what runs at load time or is called implicitly.
 */
export function unreachedFunctions(
  rewrites: readonly FileRewrite[],
  names: readonly string[],
  isAllUnused = false,
): NewFunction[] {
  let waiting = rewrites.flatMap((rewrite) => rewrite.stubbed.map((item) => ({ rewrite, item })));
  const isNew = new Set<Item>(waiting.map(({ item }) => item));
  const starts = rewrites
    .flatMap(({ change }) => withMembers(change.items))
    .filter((item) =>
      item.kind === 'function'
        ? !isNew.has(item)
        : !isAllUnused && (item.kind === 'script' || (item.kind === 'value' && item.members.length === 0)),
    );
  const reached = new Set([...names, ...starts.flatMap(({ node }) => identifiersIn(node))]);
  const isReached = ({ item }: NewFunction) =>
    reached.has(item.name) ||
    (!isAllUnused && (IMPLICIT.test(item.name) || /^@(?!staticmethod|classmethod|property)/.test(item.node.text)));
  for (let found = waiting.filter(isReached); found.length > 0; found = waiting.filter(isReached)) {
    waiting = waiting.filter((one) => !found.includes(one));
    for (const name of found.flatMap(({ item }) => identifiersIn(item.definition))) reached.add(name);
  }
  return waiting.filter(({ item }) => item.name !== '');
}
