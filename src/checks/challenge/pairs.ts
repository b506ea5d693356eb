// Finds, for each item of the changed files, the same item as it was before the work, even in another file.

import { posix } from 'node:path';
import { groupBy } from '../../formats/group-by.ts';
import type { FileDiff } from '../../kernel/check.ts';
import type { SyntaxNode } from '../syntax/node.ts';
import { parse } from '../syntax/parse.ts';
import { LANGUAGES } from './languages/index.ts';
import { bodyOf, type Item, type Language } from './languages/language.ts';

export interface SourceChange extends FileDiff {
  language: Language;
  root: SyntaxNode;
  items: Item[];
  oldItems: Item[];
}

/** A body that is shorter than this may equal another by chance. */
const DISTINCTIVE_LENGTH = 24;

/** Returns `null` for a file that has no grammar, or that the parser does not fully understand. */
export async function readSourceChange(file: FileDiff): Promise<SourceChange | null> {
  const [now, old] = [await parse(file.path, file.after), await parse(file.path, file.before)];
  if (!now || !old || now.hasErrors || old.hasErrors) return null;
  const language = LANGUAGES[now.grammar];
  return { ...file, language, root: now.root, items: language.itemsOf(now.root), oldItems: language.itemsOf(old.root) };
}

export function membersOf(item: Item | undefined): Item[] {
  return item && 'members' in item ? item.members : [];
}

export function withMembers(items: readonly Item[]): Item[] {
  return items.flatMap((item) => [item, ...withMembers(membersOf(item))]);
}

export class Pairs {
  readonly #old = new Map<Item, Item>();
  readonly #kept = new Set<Item>();
  readonly #removedBodies: Set<string>;

  constructor(changes: readonly SourceChange[]) {
    for (const { items, oldItems } of changes) this.#match(items, oldItems);
    for (const group of groupBy(changes, ({ language }) => language.family).values()) this.#matchMoved(group);
    const removed = changes.flatMap(({ oldItems }) => withMembers(oldItems)).filter((item) => !this.#kept.has(item));
    this.#removedBodies = new Set(
      removed.flatMap((item) => (item.kind === 'function' ? bodyOf(item.definition).code : [])),
    );
  }

  oldOf(item: Item): Item | undefined {
    return this.#old.get(item);
  }

  /** Whether an old item is still in its place, or where its old callers will find it. */
  isKept(old: Item): boolean {
    return this.#kept.has(old);
  }

  /** Whether a function with no old self is an old one under a new name. */
  isRenamed(definition: SyntaxNode): boolean {
    const { code } = bodyOf(definition);
    return code.length >= DISTINCTIVE_LENGTH && this.#removedBodies.has(code);
  }

  #match(items: readonly Item[], oldItems: readonly Item[], { keeps = true } = {}): void {
    const waiting = groupBy(oldItems, ({ key }) => key);
    for (const item of items) {
      const old = waiting.get(item.key)?.shift();
      if (!old) continue;
      this.#old.set(item, old);
      if (keeps) this.#kept.add(old);
      this.#match(membersOf(item), membersOf(old));
    }
  }

  #matchMoved(changes: readonly SourceChange[]): void {
    const isNamed = ({ name, kind }: Item) => name !== '' && name !== 'default' && kind !== 'import';
    const added = (group: readonly SourceChange[]) =>
      group.flatMap(({ items }) => items).filter((item) => isNamed(item) && !this.#old.has(item));
    const removed = (group: readonly SourceChange[]) =>
      group.flatMap(({ oldItems }) => oldItems).filter((item) => isNamed(item) && !this.#kept.has(item));
    // The files of a Go package share their names, so what moved between them must not be written twice.
    const isGo = changes[0]?.language.family === 'go';
    for (const group of isGo ? groupBy(changes, ({ path }) => posix.dirname(path)).values() : []) {
      const sources = group.filter((change) => removed([change]).length > 0);
      const imports = sources.flatMap(({ oldItems }) => oldItems.filter(({ kind }) => kind === 'import'));
      const arrivals = group.map((change) => ({ change, items: added([change]) }));
      this.#match(added(group), removed(group));
      // An old body needs the imports of the file that it came from.
      for (const { change, items } of arrivals)
        if (items.some((item) => this.#old.has(item))) change.oldItems = [...change.oldItems, ...imports];
    }
    this.#match(added(changes), removed(changes), { keeps: false });
  }
}
