// The only importer of gray-matter, which runs front matter that opens with `---js` as code.

import matter from 'gray-matter';
import { UserError } from '../errors.ts';
import { lineAt, plainText } from './text.ts';
import { parseYaml } from './yaml.ts';

const MAX_CHARS = 32_000;
const OPENING = /^--- *(\w*)[ \t]*(?:\n|$)/;
/** A key that people fill with prose, and its lines, unless the value opens as YAML's own quotes or blocks do. */
const PROSE = /^(description|when_to_use|argument-hint):[^\S\n]+([^\s"'|>[{].*(?:\n[ \t]+\S.*)*|\[.*\][ \t]*$)/gim;

/** Keeps the number of lines, so that a later error is still reported in its place. */
function withProseQuoted(yaml: string): string {
  return yaml.replace(PROSE, (_, key: string, value: string) => `${key}: '${value.trim().replaceAll("'", "''")}'`);
}

function lenientYaml(yaml: string, refuse: (line: number, problem: string) => never): unknown {
  const strict = parseYaml(yaml, 'failsafe');
  // Real files have descriptions such as `Use when: ...`, which is not YAML until it is quoted.
  const { value, problem } = strict.problem ? parseYaml(withProseQuoted(yaml), 'failsafe') : strict;
  return problem ? refuse(problem.line, problem.message) : value;
}

/** A Markdown file's YAML front matter, in which every scalar is a string, and the text after it, with LF line ends. */
export function readFrontMatter(saved: string, fileName: string): { data: Record<string, unknown>; body: string } {
  const whole = plainText(saved);
  const text = whole.trimStart();
  const opening = OPENING.exec(text);
  if (!opening) return { data: {}, body: whole };

  const firstLine = lineAt(whole, whole.length - text.length);
  const refuse = (problem: string, fix: string, line = 1): never => {
    throw new UserError(`${fileName}:${firstLine + line - 1}: the front matter ${problem}.`, fix);
  };
  const rest = `\n${text.slice(opening[0].length)}`;
  const end = rest.indexOf('\n---');
  if (!/^(ya?ml)?$/i.test(opening[1] ?? '')) refuse('is not YAML', 'Open it with --- alone, and write YAML in it.');
  if (end === -1) refuse('is never closed', 'End it with a line of ---.');
  if (end > MAX_CHARS) refuse('is over the limit of 32 KB', 'Move the long text below the closing ---.');

  const invalid = (line: number, problem: string) =>
    refuse(`is not valid YAML (${problem})`, 'Mend that line; text with punctuation needs quotes.', line);
  // The opening line is written afresh, so that the file never chooses gray-matter's engine.
  const file = matter(`---${rest}`, { engines: { yaml: (yaml) => ({ value: lenientYaml(yaml, invalid) }) } });
  const data: unknown = file.data.value ?? {};
  if (typeof data !== 'object' || Array.isArray(data)) refuse('has no keys', 'Write it as lines of `key: value`.');
  return { data: data as Record<string, unknown>, body: file.content };
}
