// Finds the directives that turn a linter, a type checker or coverage off for a whole file.

import type { SyntaxNode } from '../syntax/node.ts';
import type { Syntax } from '../syntax/parse.ts';

/** A file without any of these has no such directive, and need not be parsed. */
export const SUPPRESSION_HINT =
  /nocheck|noflow|lint|-ignore|ignore[ -]file|noqa|mypy|pyright|type: *ignore|#!\[|SuppressWarnings|checkstyle/i;

/** In each, the first group is the directive, and the second any rules that it is limited to. */
const IN_ANY_COMMENT = [
  /^(@ts-nocheck|@noflow|(?:istanbul|c8|v8) ignore file)\b()/,
  /^((?:es|ox)lint-disable|tslint:disable)(?![\w-])(.*)/,
  /^(biome-ignore-all) ([^:]*)/,
  /^(deno-lint-ignore-file)(.*)/,
  /^(eslint) (?=[^:]+: *\[?["']?(?:off|0)\b)(.*)/,
  /^(lint:file-ignore) (\S*)/,
  /^(CHECKSTYLE[:.]OFF)()/i,
];
/** These cover the file only on a line of their own, outside any function or class. */
const AT_TOP_LEVEL = [
  /^((?:ruff|flake8) ?[:=] ?noqa):?(.*)/i,
  /^(mypy: ?(?:ignore[-_]errors|disable[-_]error[-_]code|allow[-_][\w-]+))(?: ?= ?(?:true)?)?(.*)/i,
  /^(pylint: ?(?:skip-file|disable))(?![\w-]) ?=?(.*)/,
  /^(pyright:) ?(?=basic|.*= ?(?:false|none))(.*)/,
  /^(pyre-ignore-all-errors)(.*)/,
];
/** These cover the file only above its code. */
const ABOVE_CODE = [/^(type: ?ignore)()/, /^(nolint)\b:?(\S*)/];
const TURNS_ON_AGAIN = /^((?:es|ox)lint-|tslint:|pylint: ?|CHECKSTYLE[:.])(?:enable|on)\b/i;

/** One description for each rule that is turned off, or for the directive if it names none. */
export function suppressionsIn({ root }: Syntax): string[] {
  const comments = root.outermost(({ isComment }) => isComment);
  const codeStart = root.named[0]?.start ?? Infinity;
  const inComments = comments.flatMap((comment, at) => {
    const isTopLevel = comment.parent === root && /^\uFEFF?$|[\r\n]/.test(root.source.charAt(comment.start - 1));
    const patterns = [
      ...IN_ANY_COMMENT,
      ...(isTopLevel ? AT_TOP_LEVEL : []),
      ...(comment.start < codeStart ? ABOVE_CODE : []),
    ];
    const [, directive, rules = ''] = patterns.map((pattern) => pattern.exec(contentOf(comment))).find(Boolean) ?? [];
    if (!directive) return [];
    const endsEarly = comments.slice(at + 1).some((later) => {
      const tool = TURNS_ON_AGAIN.exec(contentOf(later))?.[1];
      return tool !== undefined && directive.startsWith(tool) && root.named.some(({ end }) => end > later.end);
    });
    return endsEarly ? [] : eachRule(directive, rules.replace(/ (?:--|#|\/\/).*/, ''));
  });
  return [...inComments, ...root.named.flatMap(inAttributes)];
}

function contentOf({ text }: SyntaxNode): string {
  return text.replace(/^[\s/*#]+|[\s*]*\*\/$/g, '').replace(/\s+/g, ' ');
}

/** Rust's attributes of a whole module, and Java's annotations of a file's class. */
function inAttributes(node: SyntaxNode): string[] {
  if (node.type === 'inner_attribute_item') {
    const [, verb, rules] = /^# ! \[ (?:cfg_attr \(.*, )?(allow|expect) \(([^)]*)/.exec(node.code) ?? [];
    return rules ? eachRule(`#![${verb}]`, rules.replace(/reason = .*/, '').replaceAll(' :: ', '::')) : [];
  }
  const annotation = node.child('modifiers')?.named.find((one) => one.field('name')?.text === 'SuppressWarnings');
  const rules = annotation?.field('arguments')?.text.replace(/value\s*=/, '');
  // The compiler's own warnings, such as `unused` and `serial`, are commonly suppressed and seldom fail a build.
  return rules ? eachRule('@SuppressWarnings', rules).filter((one) => / (?:all$|PMD|checkstyle|java:)/i.test(one)) : [];
}

function eachRule(directive: string, rules: string): string[] {
  const names = rules.match(/[\w@][\w@/.:=-]*/g)?.filter((name) => !/^(?:off|0)$/.test(name)) ?? [];
  return names.length > 0 ? names.map((name) => `${directive} ${name.replace(/:$/, '')}`) : [directive];
}
