// Writes back what the work removed from a file, since the old bodies need what they used.

import type { SyntaxNode } from '../syntax/node.ts';
import { type Edit, insert } from './edits.ts';
import type { Item } from './languages/language.ts';
import type { Pairs, SourceChange } from './pairs.ts';

/** A file, a class or a module, on both sides of the change. `parent` is absent for the file itself. */
interface Scope {
  items: readonly Item[];
  oldItems: readonly Item[];
  parent?: Item;
}

export function restoreRemoved(change: SourceChange, { items, oldItems, parent }: Scope, pairs: Pairs): Edit[] {
  const { language, root, after } = change;
  const bound = new Set(items.flatMap((item) => (item.kind === 'import' ? item.names : item.key)));
  const endOf = new Map(items.map((item) => [pairs.oldOf(item), item.node.end]));
  const start = parent?.kind === 'container' ? parent.opensAt : headerEnd(root);
  // In Go and Java only imports have to come first, and the item before may be inside a group.
  const isUnordered = language.family === 'go' || language.family === 'java';
  const restored = new Set<SyntaxNode>();
  const edits: Edit[] = [];
  // Elsewhere, each item goes back behind the one that it followed.
  let at = start;
  for (const old of oldItems) {
    at = endOf.get(old) ?? at;
    if (old.kind === 'import') {
      const missing = old.names.filter((name) => !bound.has(name));
      for (const name of missing) bound.add(name);
      if (missing.length > 0) edits.push(insert(isUnordered ? start : at, `\n${old.only(missing)}\n`));
      continue;
    }
    if (pairs.isKept(old) || bound.has(old.key) || old.kind === 'other' || old.isPart || restored.has(old.node))
      continue;
    edits.push(insert(isUnordered ? (parent ? start : after.length) : at, `\n${language.restored(old)}\n`));
    restored.add(old.node);
  }
  return edits;
}

/** The end of what has to stay first in a file, such as its package, or Rust's `#![...]` and `//!`. */
function headerEnd(root: SyntaxNode): number {
  const isHeader = ({ type, text }: SyntaxNode) =>
    /^(?:package_|hash_bang|future_import|inner_attribute)/.test(type) || /^\/[/*]!/.test(text);
  return root.children.findLast(isHeader)?.end ?? 0;
}
