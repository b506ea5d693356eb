/** A node of a syntax tree. It is a plain copy of the parser's, so nobody has to free it. */
export class SyntaxNode {
  /** The grammar's name for it, such as `function_declaration`. For punctuation and keywords it is their text. */
  readonly type: string;
  /** False for punctuation and keywords. */
  readonly isNamed: boolean;
  /** What it is to its parent, such as `name` or `body`. */
  readonly fieldName: string | null;
  /** Offsets into `source`. */
  readonly start: number;
  readonly end: number;
  /** The whole file. */
  readonly source: string;
  readonly parent: SyntaxNode | null;
  readonly children: SyntaxNode[] = [];

  constructor(parts: Pick<SyntaxNode, 'type' | 'isNamed' | 'fieldName' | 'start' | 'end' | 'source' | 'parent'>) {
    this.type = parts.type;
    this.isNamed = parts.isNamed;
    this.fieldName = parts.fieldName;
    this.start = parts.start;
    this.end = parts.end;
    this.source = parts.source;
    this.parent = parts.parent;
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get isComment(): boolean {
    return this.type.endsWith('comment');
  }

  /** The children, without punctuation, keywords and comments. */
  get named(): SyntaxNode[] {
    return this.children.filter((child) => child.isNamed && !child.isComment);
  }

  /** The text without comments, layout or a choice of quotes, for comparing two versions. */
  get code(): string {
    const isAtom = (node: SyntaxNode) => node.children.length === 0 || /string|char/.test(node.type);
    return this.outermost((node) => node.isComment || isAtom(node))
      .flatMap((node) =>
        node.isComment ? [] : node.type === 'string' ? node.text.replace(/^'([^'"]*)'$/, '"$1"') : node.text,
      )
      .join(' ');
  }

  field(name: string): SyntaxNode | undefined {
    return this.children.find((child) => child.fieldName === name);
  }

  fields(name: string): SyntaxNode[] {
    return this.children.filter((child) => child.fieldName === name);
  }

  child(type: string): SyntaxNode | undefined {
    return this.children.find((child) => child.type === type);
  }

  /** The nodes that match, in the order of the text, starting with this one. It does not look inside those that `skips`. */
  findAll(matches: (node: SyntaxNode) => boolean, skips?: (node: SyntaxNode) => boolean): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    // Generated code can nest too deeply for recursion.
    const stack: SyntaxNode[] = [this];
    for (let node = stack.pop(); node; node = stack.pop()) {
      if (matches(node)) found.push(node);
      if (!skips?.(node)) for (const child of node.children.toReversed()) stack.push(child);
    }
    return found;
  }

  /** The nodes that match and lie in no other that does. */
  outermost(matches: (node: SyntaxNode) => boolean): SyntaxNode[] {
    return this.findAll(matches, matches);
  }

  /** The nearest node above this one that matches. */
  closest(matches: (node: SyntaxNode) => boolean): SyntaxNode | undefined {
    for (let node = this.parent; node; node = node.parent) if (matches(node)) return node;
    return undefined;
  }
}

/** A test for `findAll`, `outermost` and `closest`. */
export function ofType(...types: string[]): (node: SyntaxNode) => boolean {
  return (node) => node.isNamed && types.includes(node.type);
}
