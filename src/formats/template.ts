import Handlebars from 'handlebars';
import { messageOf, UserError } from '../errors.ts';
import { didYouMean } from './nearest.ts';
import { plainText } from './text.ts';
import { gist } from './wording.ts';

const MAX_TAGS = 20_000;
const MAX_BLOCKS = 1000;
const MAX_DEPTH = 50;
const CONDITIONS = ['if', 'unless'];
const LITERAL_BRACES = 'For a literal {{, write \\{{.';
// With these off, a variable may have the name of a built-in helper.
const OPTIONS = { noEscape: true, knownHelpersOnly: true, knownHelpers: { log: false, lookup: false } };

interface Scope {
  fileName: string;
  variables: readonly string[];
}

type Tag = hbs.AST.MustacheStatement | hbs.AST.BlockStatement;

function refusal({ fileName }: Scope, line: number, problem: string, fix: string): UserError {
  return new UserError(`${fileName}:${line}: ${problem}.`, `${fix} ${LITERAL_BRACES}`);
}

function nameOf(expression: hbs.AST.Expression): string {
  return 'original' in expression ? gist(String(expression.original), 60) : '(...)';
}

function checkVariable(expression: hbs.AST.Expression, scope: Scope): void {
  const name = nameOf(expression);
  if (expression.type === 'PathExpression' && scope.variables.includes(name)) return;
  const fix =
    didYouMean(name, scope.variables, '{{%}}') ?? `The variables are: ${scope.variables.join(', ') || 'none'}.`;
  throw refusal(scope, expression.loc.start.line, `unknown variable "${name}"`, fix);
}

function unknownHelper(tag: Tag, scope: Scope): UserError {
  const fix = 'A template may use {{name}}, {{#if name}}...{{/if}} and {{#unless name}}...{{/unless}}.';
  return refusal(scope, tag.loc.start.line, `unknown helper "${nameOf(tag.path)}"`, fix);
}

function checkBlock(block: hbs.AST.BlockStatement, scope: Scope, depth: number): void {
  const helper = nameOf(block.path);
  const { line } = block.loc.start;
  const [condition, ...others] = block.params;
  if (!CONDITIONS.includes(helper)) throw unknownHelper(block, scope);
  const hasBlockParams = (block.program ?? block.inverse).blockParams !== undefined;
  if (!condition || others.length > 0 || block.hash || hasBlockParams) {
    throw refusal(scope, line, `{{#${helper}}} takes one variable`, `Write {{#${helper} name}}.`);
  }
  if (depth >= MAX_DEPTH) throw refusal(scope, line, `blocks nest over ${MAX_DEPTH} deep`, 'Close some earlier.');
  checkVariable(condition, scope);
  for (const branch of [block.program, block.inverse]) checkProgram(branch, scope, depth + 1);
}

/** Handlebars' own strict mode sees only the branches that one rendering takes, so the whole tree is read here. */
function checkProgram(program: hbs.AST.Program | undefined, scope: Scope, depth: number): void {
  for (const statement of program?.body ?? []) {
    if (statement.type === 'BlockStatement') {
      checkBlock(statement as hbs.AST.BlockStatement, scope, depth);
    } else if (statement.type === 'MustacheStatement') {
      const tag = statement as hbs.AST.MustacheStatement;
      if (tag.params.length > 0 || tag.hash) throw unknownHelper(tag, scope);
      checkVariable(tag.path, scope);
    } else if (statement.type !== 'ContentStatement' && statement.type !== 'CommentStatement') {
      const problem = 'partials and decorators are not available';
      throw refusal(scope, statement.loc.start.line, problem, 'Put the text itself in the template.');
    }
  }
}

function syntaxError(error: unknown, text: string, scope: Scope): UserError {
  const message = messageOf(error);
  const line = Number(/(?:error on line | - )(\d+)/.exec(message)?.[1] ?? 1);
  if (message.includes("doesn't match")) {
    return refusal(scope, line, 'this block is closed under another name', 'End {{#if name}} with {{/if}}.');
  }
  if (message.endsWith("got 'EOF'") && message.includes('OPEN_ENDBLOCK')) {
    return refusal(scope, line, 'the template ends inside a block', 'End each {{#if name}} with {{/if}}.');
  }
  const shown = gist(text.split('\n')[line - 1] ?? '', 80);
  return refusal(scope, line, `a tag is malformed at or just before "${shown}"`, 'Write a variable as {{name}}.');
}

function syntaxTree(text: string, scope: Scope): hbs.AST.Program {
  try {
    return Handlebars.parseWithoutProcessing(text);
  } catch (error) {
    throw syntaxError(error, text, scope);
  }
}

/** Handlebars takes many seconds over tens of thousands of tags, or thousands of blocks inside each other. */
function checkSize(text: string, fileName: string): void {
  const refuse = (limit: string) => {
    const fix = 'Move the long parts to files of their own, and name those in the template.';
    throw new UserError(`${fileName} is over the limit of ${limit} for a template.`, fix);
  };
  if (text.split('{{').length - 1 > MAX_TAGS) refuse('20,000 tags');
  if (text.split(/\{\{~?(?:[#^]|\s*else\s)/).length - 1 > MAX_BLOCKS) refuse('1,000 blocks');
}

/** Reports a mistake in a template now, before an engine is paid for. Values are inserted with no escaping. */
export function compileTemplate(
  raw: string,
  fileName: string,
  variables: readonly string[],
): (values: Record<string, string>) => string {
  checkSize(raw, fileName);
  const scope = { fileName, variables };
  const tree = syntaxTree(plainText(raw), scope);
  checkProgram(tree, scope, 0);
  return Handlebars.compile<Record<string, string>>(tree, OPTIONS);
}
