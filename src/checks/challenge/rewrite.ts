// Rewrites one source file so that it has all of its new names, and behaves as it did before the work.

import { ofType, type SyntaxNode } from '../syntax/node.ts';
import { parse } from '../syntax/parse.ts';
import { applyEdits, type Edit, replace } from './edits.ts';
import { bodyOf, type Item, identifiersIn, type Language, type Signature } from './languages/language.ts';
import { membersOf, type Pairs, type SourceChange } from './pairs.ts';
import { restoreRemoved } from './restore.ts';

type FunctionItem = Extract<Item, { kind: 'function' }>;
type ValueItem = Extract<Item, { kind: 'value' }>;

const PLACEHOLDER =
  /^(?:\{ )?(?:(?:throw|raise) .*not.?(?:yet.?)?implemented|throw new UnsupportedOperation|(?:todo|unimplemented) !|panic \(.*(?:implemented|todo))/is;

/** What the files of one change share as they are rewritten. */
export interface Rewriting {
  pairs: Pairs;
  /** The functions that an old caller could no longer call. */
  reshaped: ReadonlySet<string>;
  /** The names whose values are gone. Code that runs at load time must not use them, or no test could start. */
  emptied: Set<string>;
  /** A compiler may refuse an empty constant, so those stay unless they are all the work. */
  emptiesConstants: boolean;
}

export class FileRewrite {
  readonly edits: Edit[] = [];
  /** The new functions that were emptied. */
  readonly stubbed: FunctionItem[] = [];
  /** The names of what is new or changed, and stays as it is. */
  readonly kept: string[] = [];
  readonly change: SourceChange;
  readonly #language: Language;
  readonly #shared: Rewriting;

  constructor(change: SourceChange, shared: Rewriting) {
    this.change = change;
    this.#language = change.language;
    this.#shared = shared;
    this.#rewriteAll(change.items, change.oldItems, undefined);
  }

  #rewriteAll(items: readonly Item[], oldItems: readonly Item[], parent: Item | undefined): void {
    for (const item of items) this.#rewrite(item, this.#shared.pairs.oldOf(item), parent);
    this.edits.push(...restoreRemoved(this.change, { items, oldItems, parent }, this.#shared.pairs));
  }

  #rewrite(item: Item, old: Item | undefined, parent: Item | undefined): void {
    if (old?.node.code === item.node.code) return;
    if (item.kind === 'function') this.#rewriteFunction(item, old);
    else if (item.kind === 'value') this.#rewriteValue(item, old, parent);
    else if (item.kind === 'script' && !old) this.edits.push(replace(item.node, this.#language.nothing.statement));
    else if (item.kind === 'container') {
      this.#rewriteAll(item.members, membersOf(old), item);
      if (!old && !item.members.some(({ kind }) => kind === 'function')) this.kept.push(item.name);
    } else if (item.kind === 'declared') this.kept.push(item.name);
  }

  #rewriteFunction(item: FunctionItem, old: Item | undefined): void {
    const { definition } = item;
    const language = this.#language;
    // An old body that only throws "not implemented" would fail any test.
    if (old?.kind === 'function' && !PLACEHOLDER.test(bodyOf(old.definition).code)) {
      if (identifiersIn(bodyOf(old.definition)).some((name) => name !== item.name && this.#shared.reshaped.has(name)))
        return void this.kept.push(item.name);
      const [now, then] = [language.signatureOf(definition), language.signatureOf(old.definition)];
      if (fitsOldBody(now, then)) return void this.edits.push(...language.withOldBody(definition, old.definition));
      if (typesOf(now) === typesOf(then)) return void this.edits.push(replace(definition, old.definition.text));
    } else if (this.#shared.pairs.isRenamed(definition)) return;
    const edits = language.stub(definition);
    if (!edits) return void this.kept.push(item.name);
    this.edits.push(...edits);
    this.stubbed.push(item);
  }

  #rewriteValue(item: ValueItem, old: Item | undefined, parent: Item | undefined): void {
    const { pairs, emptied, emptiesConstants } = this.#shared;
    const { value, members, name } = item;
    const language = this.#language;
    if (old?.kind === 'value' && members.every((member) => member.name === '' || pairs.oldOf(member))) {
      if (old.value.code !== value.code) this.edits.push(...withOldValue(value, old.value, language));
      return;
    }
    const isConstant = !old && (language.isCompiled ? emptiesConstants : !parent?.name);
    const empty = isConstant ? language.emptied(value) : null;
    if (empty !== null || (!language.isCompiled && !old && this.#usesEmptied(item))) {
      this.edits.push(replace(value, empty ?? language.nothing.value));
      for (const bound of name.match(/[\w$]+/g) ?? []) emptied.add(bound);
    } else if (members.length > 0) for (const member of members) this.#rewrite(member, pairs.oldOf(member), item);
    else this.kept.push(name);
  }

  /** Whether computing a value takes apart something that is now empty. */
  #usesEmptied({ value, members }: ValueItem): boolean {
    const isLater = (node: SyntaxNode) => node.type === 'lambda' || members.some((member) => member.node === node);
    const isEmptied = (node: SyntaxNode | undefined): boolean =>
      node !== undefined && (this.#shared.emptied.has(node.text) || isEmptied(node.field('function')));
    const accesses = value.findAll(
      ofType('member_expression', 'subscript_expression', 'attribute', 'subscript'),
      isLater,
    );
    return (
      accesses.some(({ named }) => isEmptied(named[0])) ||
      (this.#language.family === 'js' && isEmptied(value.field('function')))
    );
  }
}

/** The file's text with these edits, made fit to compile. */
export async function rewritten({ path, after, language }: SourceChange, edits: readonly Edit[]): Promise<string> {
  const text = applyEdits(after, edits);
  const syntax = await parse(path, text);
  return syntax ? applyEdits(text, language.finish(syntax.root)) : text;
}

/** Whether a call that was written for the old signature still means the same. */
export function acceptsOldCalls(now: Signature, old: Signature): boolean {
  const added = now.parameters.slice(old.parameters.length);
  const isInPlace = ({ name, type }: Signature['parameters'][number], at: number) =>
    now.parameters[at]?.type === type &&
    now.parameters.every((other, index) => other.name !== name || index === at || name === '_');
  return now.result === old.result && old.parameters.every(isInPlace) && added.every(({ isOptional }) => isOptional);
}

function fitsOldBody(now: Signature, old: Signature): boolean {
  const isThere = ({ name, type }: Signature['parameters'][number]) =>
    now.parameters.some((other) => other.name === name && other.type === type);
  return now.result === old.result && old.parameters.every(isThere);
}

function typesOf({ parameters, result }: Signature): string {
  return JSON.stringify([parameters.map(({ type }) => type), result]);
}

/** The length of a Rust array is part of its type. */
function withOldValue(value: SyntaxNode, old: SyntaxNode, { family }: Language): Edit[] {
  const [type, oldType] = [value.parent?.field('type'), old.parent?.field('type')];
  const retyped = family === 'rust' && type && oldType ? [replace(type, oldType.text)] : [];
  return [...retyped, replace(value, old.text)];
}
