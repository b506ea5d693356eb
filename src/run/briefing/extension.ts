import { parse as parseToml, TomlError } from 'smol-toml';
import { UserError } from '../../errors.ts';
import { readFrontMatter } from '../../formats/front-matter.ts';
import { oneLine, plainText } from '../../formats/text.ts';

/** A skill or an agent, without its body: the agent reads that from `path` when it needs it. */
export interface Extension {
  kind: 'skill' | 'agent';
  name: string;
  description: string;
  triggers: string[];
  model: string | null;
  /** From the project's root where it is inside it, and otherwise absolute. */
  path: string;
}

/** The file that makes its folder one skill. */
export const SKILL_FILE = /^skill\.md$/i;

function tomlData(text: string, path: string): Record<string, unknown> {
  try {
    return parseToml(plainText(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new UserError(`${path}:${error.line}: ${error.message.split('\n')[0]}.`, 'Fix that line.');
  }
}

function nameFromPath(path: string): string {
  const [file = '', folder = file] = path.split(/[/\\]/).reverse();
  return SKILL_FILE.test(file) ? folder : file.replace(/\.\w+$/, '');
}

function textOf(value: unknown, key: string, path: string): string {
  if (value === undefined || value === null) return '';
  if (typeof value === 'string') return oneLine(value);
  throw new UserError(`${path}: "${key}" is not text.`, 'Put its value in quotes.');
}

/** Reads a Markdown file with front matter, or one of Codex's agent files in TOML. */
export function readExtension(kind: Extension['kind'], text: string, path: string): Extension {
  if (text.trim() === '') throw new UserError(`${path}: the file is empty.`, 'Fill it in or remove it.');
  if (text.includes('\0')) throw new UserError(`${path}: the file is not UTF-8 text.`, 'Save it as UTF-8.');
  const written = /\.toml$/i.test(path) ? tomlData(text, path) : readFrontMatter(text, path).data;
  const data = new Map(Object.entries(written).map(([key, value]) => [key.toLowerCase(), value]));
  const field = (key: string) => textOf(data.get(key), key, path);
  const listed = data.get('triggers');
  const triggers: unknown[] = Array.isArray(listed) ? listed : field('triggers').split(',');
  return {
    kind,
    name: field('name') || oneLine(nameFromPath(path)),
    description: field('description'),
    triggers: triggers.map((trigger) => textOf(trigger, 'triggers', path)).filter(Boolean),
    model: field('model') || null,
    path,
  };
}
