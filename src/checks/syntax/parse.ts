// Parses source files with tree-sitter. The parser and each grammar are loaded on first use.

import { existsSync } from 'node:fs';
import type { Language, Parser, TreeCursor } from '@vscode/tree-sitter-wasm';
import { bundlePath, packagePath } from '../../package-files.ts';
import { type Grammar, grammarOf } from './grammars.ts';
import { SyntaxNode } from './node.ts';

export interface Syntax {
  grammar: Grammar;
  root: SyntaxNode;
  /** Part of the text was not understood. The rest of the tree is still there. */
  hasErrors: boolean;
}

let runtime: Promise<{ parser: Parser; load: (file: string) => Promise<Language> }> | undefined;
const languages = new Map<Grammar, Promise<Language>>();

/** Returns `null` for a language that has no grammar here. */
export async function parse(path: string, text: string): Promise<Syntax | null> {
  const grammar = grammarOf(path);
  if (!grammar) return null;
  const { parser, load } = await (runtime ??= start());
  const language = languages.get(grammar) ?? load(wasmFile(`tree-sitter-${grammar}.wasm`));
  languages.set(grammar, language);
  const tree = parser.setLanguage(await language).parse(text);
  if (!tree) return null;
  const cursor = tree.walk();
  try {
    return { grammar, root: copyTree(cursor, text), hasErrors: tree.rootNode.hasError };
  } finally {
    cursor.delete();
    tree.delete();
  }
}

async function start() {
  const { Parser, Language } = (await import('@vscode/tree-sitter-wasm')).default;
  await Parser.init({ locateFile: wasmFile });
  return { parser: new Parser(), load: (file: string) => Language.load(file) };
}

/** The bundle has its own copies. The source, which unit tests run, uses the installed package. */
function wasmFile(name: string): string {
  const bundled = bundlePath(`wasm/${name}`);
  return existsSync(bundled) ? bundled : packagePath(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`);
}

function copyTree(cursor: TreeCursor, source: string): SyntaxNode {
  const copy = (parent: SyntaxNode | null) => {
    const { nodeType: type, nodeIsNamed: isNamed, currentFieldName, startIndex: start, endIndex: end } = cursor;
    const node = new SyntaxNode({ type, isNamed, fieldName: currentFieldName ?? null, start, end, source, parent });
    parent?.children.push(node);
    return node;
  };
  for (let node = copy(null); ; ) {
    if (cursor.gotoFirstChild()) {
      node = copy(node);
      continue;
    }
    while (!cursor.gotoNextSibling()) {
      if (!node.parent) return node;
      cursor.gotoParent();
      node = node.parent;
    }
    node = copy(node.parent);
  }
}
