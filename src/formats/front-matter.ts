// The only importer of gray-matter, which by default runs front matter that opens with `---js` as code. Any language
// but YAML is refused, and its JavaScript engine is replaced as well.

import matter from 'gray-matter';
import { UserError } from '../errors.ts';
import { isRecord } from './json.ts';
import { lineAt, plainText } from './text.ts';
import { parseYaml, type Yaml } from './yaml.ts';

const MAX_CHARS = 32_000;
/** A key whose value is prose, with any further lines, unless that value is already quoted or is a YAML block. */
const PROSE = /^(description|when_to_use|argument-hint):[^\S\n]+([^\s"'|>[{].*(?:\n[ \t]+\S.*)*|\[.*\][ \t]*$)/gim;

/** Keeps the number of lines, so that a later error is still reported in its place. */
function withProseQuoted(yaml: string): string {
  return yaml.replace(PROSE, (_, key: string, value: string) => `${key}: '${value.trim().replaceAll("'", "''")}'`);
}

function lenientYaml(text: string): Yaml {
  const strict = parseYaml(text, 'failsafe');
  // Real files have descriptions such as `Use when: ...`, which is not YAML until it is quoted.
  return strict.problem ? parseYaml(withProseQuoted(text), 'failsafe') : strict;
}

interface FrontMatter {
  /** Every scalar is a string. */
  data: Record<string, unknown>;
  /** Its line numbers count from the top of the file. Absent where the front matter is missing or empty. */
  yaml?: Yaml;
  /** With LF line ends. */
  body: string;
}

/** A Markdown file's YAML front matter, and the text after it. */
export function readFrontMatter(raw: string, fileName: string): FrontMatter {
  const whole = plainText(raw);
  // gray-matter sees front matter only at the very start.
  const text = whole.trimStart();
  const language = matter.language(text).name;
  // A first line such as `-----` or `--- Notes ---` is part of the text.
  if (!matter.test(text) || /\W/.test(language)) return { data: {}, body: whole };

  const firstLine = lineAt(whole, whole.length - text.length);
  const refuse = (problem: string, fix: string, line = firstLine): never => {
    throw new UserError(`${fileName}:${line}: the front matter ${problem}.`, fix);
  };
  const refuseLanguage = () => refuse('is not YAML', 'Open it with --- alone, and write YAML in it.');
  if (!/^(ya?ml)?$/i.test(language)) refuseLanguage();
  // gray-matter would take a whole file for front matter that is never closed, and is slow on a long one.
  const length = text.indexOf('\n---');
  if (length === -1) refuse('is never closed', 'End it with a line of ---.');
  if (length > MAX_CHARS) refuse('is over the limit of 32 KB', 'Move the long text below the closing ---.');

  // Blank lines are put back in front, so that YAML's line numbers are those of the file.
  const readYaml = (source: string) => ({ yaml: lenientYaml('\n'.repeat(firstLine - 1) + source) });
  const file = matter(text, { engines: { yaml: readYaml, javascript: refuseLanguage } });
  const yaml: Yaml | undefined = file.data.yaml;
  if (yaml?.problem) {
    const { message, line } = yaml.problem;
    refuse(`is not valid YAML (${message})`, 'Fix that line; text with punctuation needs quotes.', line);
  }
  const data = yaml?.value ?? {};
  if (!isRecord(data)) return refuse('has no keys', 'Write it as lines of `key: value`.');
  return { data, yaml, body: file.content };
}
