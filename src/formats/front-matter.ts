// The only importer of gray-matter, which runs front matter that opens with `---js` as code.

import matter from 'gray-matter';
import { UserError } from '../errors.ts';
import { isRecord } from './json.ts';
import { lineAt, plainText } from './text.ts';
import { parseYaml, type Yaml } from './yaml.ts';

const MAX_CHARS = 32_000;
const OPENING = /^--- *(\w*)[ \t]*(?:\n|$)/;
/** A key that people fill with prose, and its lines, unless the value opens as YAML's own quotes or blocks do. */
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
  /** With the lines of the whole file; absent where there is none. */
  yaml?: Yaml;
  /** With LF line ends. */
  body: string;
}

/** A Markdown file's YAML front matter, and the text after it. */
export function readFrontMatter(saved: string, fileName: string): FrontMatter {
  const whole = plainText(saved);
  const text = whole.trimStart();
  const opening = OPENING.exec(text);
  if (!opening) return { data: {}, body: whole };

  const firstLine = lineAt(whole, whole.length - text.length);
  const refuse = (problem: string, fix: string, line = firstLine): never => {
    throw new UserError(`${fileName}:${line}: the front matter ${problem}.`, fix);
  };
  const rest = `\n${text.slice(opening[0].length)}`;
  const end = rest.indexOf('\n---');
  if (!/^(ya?ml)?$/i.test(opening[1] ?? '')) refuse('is not YAML', 'Open it with --- alone, and write YAML in it.');
  if (end === -1) refuse('is never closed', 'End it with a line of ---.');
  if (end > MAX_CHARS) refuse('is over the limit of 32 KB', 'Move the long text below the closing ---.');

  const engine = (source: string) => ({ yaml: lenientYaml('\n'.repeat(firstLine - 1) + source) });
  // The opening line is written afresh, so that the file never chooses gray-matter's engine.
  const file = matter(`---${rest}`, { engines: { yaml: engine } });
  const yaml: Yaml | undefined = file.data.yaml;
  if (yaml?.problem) {
    const { message, line } = yaml.problem;
    refuse(`is not valid YAML (${message})`, 'Mend that line; text with punctuation needs quotes.', line);
  }
  const data = yaml?.value ?? {};
  if (!isRecord(data)) return refuse('has no keys', 'Write it as lines of `key: value`.');
  return { data, yaml, body: file.content };
}
