import type { SyntaxNode } from '../../syntax/node.ts';
import type { Edit } from '../edits.ts';

/** A declaration or statement of a file, a class or a module. */
export type Item = {
  /** Finds the same item in the other version of the file. */
  key: string;
  name: string;
  /** All of it, as it would be written back. */
  node: SyntaxNode;
  /** It is part of an expression, so it cannot be written back on its own. */
  isPart?: boolean;
} & (
  | { kind: 'function'; definition: SyntaxNode }
  /** `members` has the functions that the value holds. */
  | { kind: 'value'; value: SyntaxNode; members: Item[] }
  /** `opensAt` is where a first member would go. */
  | { kind: 'container'; members: Item[]; opensAt: number }
  /** `names` are those that it binds, and `only` writes an import of some of them. */
  | { kind: 'import'; names: string[]; only(names: readonly string[]): string }
  /** A statement that runs when the file is loaded. */
  | { kind: 'script' }
  /** Types and fields are `declared`. Exports and the like are `other`, and are never written back. */
  | { kind: 'declared' | 'other' }
);

export interface Parameter {
  name: string;
  /** Empty where the language does not check it. */
  type: string;
  isOptional: boolean;
}

export interface Signature {
  parameters: Parameter[];
  result: string;
}

/** What taking work away needs to know of a language. A `definition` is a function's node, with a `body` field. */
export interface Language {
  /** Languages of one family can call each other. */
  family: 'js' | 'python' | 'go' | 'rust' | 'java';
  isCompiled: boolean;
  itemsOf(root: SyntaxNode): Item[];
  signatureOf(definition: SyntaxNode): Signature;
  /** Makes the function return an empty value at once. `null` where none can be written that compiles. */
  stub(definition: SyntaxNode): Edit[] | null;
  /** Gives the function its old body, and keeps its new signature. */
  withOldBody(definition: SyntaxNode, old: SyntaxNode): Edit[];
  /** An empty value of the same type as this literal, or `null` if it is no literal. */
  emptied(value: SyntaxNode): string | null;
  /** What stands in for a statement that is removed, and for a value that cannot be computed. */
  nothing: { statement: string; value: string };
  /** The text of an item that is written back. */
  restored(item: Item): string;
  /** Makes the rewritten file acceptable to the compiler and to linters. */
  finish(root: SyntaxNode): Edit[];
  /** Text that can be appended to a file without changing what it does. */
  inert(text: string): string;
}

export function plainItem(kind: 'script' | 'other', node: SyntaxNode): Item {
  return { kind, key: node.code, name: '', node };
}

export function functionItem(name: string, node: SyntaxNode, definition = node, key = name): Item {
  return { kind: 'function', key, name, node, definition };
}

/** An import that is written back whole or not at all. */
export function wholeImport(name: string, node: SyntaxNode, text = node.text): Item {
  return { kind: 'import', key: node.code, name: '', node, names: [name], only: () => text };
}

export function bodyOf(definition: SyntaxNode): SyntaxNode {
  return definition.field('body') ?? definition;
}

export function nameOf(node: SyntaxNode): string {
  return node.field('name')?.text ?? '';
}

export function isIdentifier(node: SyntaxNode): boolean {
  return node.children.length === 0 && /identifier(?:_pattern)?$/.test(node.type);
}

export function identifiersIn(node: SyntaxNode): string[] {
  return node.findAll(isIdentifier).map(({ text }) => text);
}
