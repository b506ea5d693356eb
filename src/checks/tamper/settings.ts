import { parse as parseToml } from 'smol-toml';
import { bestEffort } from '../../errors.ts';
import { plainText } from '../../formats/text.ts';
import { Code } from './code.ts';

/** One value of a configuration. Each item of a list is a setting of its own, under the list's key. */
export interface Setting {
  /** The keys that lead to it, joined by dots. */
  key: string;
  value: string;
}

const MAX_KEY_DEPTH = 12;

/** Reads any kind of configuration loosely, and without running it. */
export function settingsOf(path: string, raw: string): Setting[] {
  const text = plainText(raw);
  if (path.endsWith('.toml')) return fromToml(text);
  if (path.endsWith('.xml')) return fromXml(text);
  return /\.(?:[cm]?[jt]s|json[c5]?)$/.test(path) || /^\s*\{/.test(text) ? fromObjects(text) : fromLines(text);
}

function fromToml(text: string): Setting[] {
  const flatten = (value: unknown, keys: string[]): Setting[] => {
    if (typeof value !== 'object' || value === null) return [{ key: keys.join('.'), value: String(value) }];
    return Object.entries(value).flatMap(([key, inner]) =>
      flatten(inner, Array.isArray(value) ? keys : [...keys, key]),
    );
  };
  return bestEffort(() => flatten(parseToml(text), [])) ?? fromLines(text);
}

function fromXml(text: string): Setting[] {
  const settings: Setting[] = [];
  const keys: string[] = [];
  for (const [, closing, tag, empty, content = ''] of text.matchAll(
    /<!--[^]*?(?:-->|$)|<(\/?)([\w.-]+)[^<>]*?(\/?)>([^<]*)/g,
  )) {
    if (closing) keys.pop();
    else if (tag && !empty) keys.push(tag);
    if (content.trim()) settings.push({ key: keys.slice(-MAX_KEY_DEPTH).join('.'), value: content.trim() });
  }
  return settings;
}

/** JSON, and the object literals of a script. */
function fromObjects(text: string): Setting[] {
  const { tokens } = new Code(text.replace(/^import\b[^'"]*['"].*|^.*\brequire\(.*\);?$/gm, ''), 'js');
  const settings: Setting[] = [];
  const keys = [''];
  let value = '';
  for (const token of [...tokens, ';']) {
    if (token === ':') keys[keys.length - 1] = value;
    else if (!/^[()[\]{},;]$/.test(token)) {
      value += token.replace(/^"/, '');
      continue;
    } else {
      if (token === '(' && /[iI]gnores$/.test(value)) keys[keys.length - 1] = value;
      else if (value && token !== '(')
        settings.push({ key: keys.slice(-MAX_KEY_DEPTH).filter(Boolean).join('.'), value });
      if ('([{'.includes(token)) keys.push('');
      else if (')]}'.includes(token) && keys.length > 1) keys.pop();
      else keys[keys.length - 1] = '';
    }
    value = '';
  }
  return settings;
}

/** INI, properties and block YAML. */
function fromLines(text: string): Setting[] {
  const settings: Setting[] = [];
  let keys: { indent: number; name: string }[] = [];
  for (const line of text.split('\n')) {
    const content = line.replace(/(?:^|\s)[#;].*/, '').trim();
    const indent = line.search(/\S/) + (content.startsWith('- ') ? 1 : 0);
    if (/^\[.*\]$/.test(content) && indent === 0) keys = [{ indent: -1, name: content.slice(1, -1) }];
    else if (content) {
      const [, name, values = ''] = /^(?:- +)?(?:["']?([\w@/.-]+)["']? *(?:=|:(?= |$)))?(.*)/.exec(content) ?? [];
      keys = [...keys.filter((key) => key.indent < indent), ...(name ? [{ indent, name }] : [])].slice(-MAX_KEY_DEPTH);
      const key = keys.map((part) => part.name).join('.');
      for (const value of values.split(',')) {
        if (/[^\s[\]]/.test(value)) settings.push({ key, value: value.replace(/["'[\]]/g, '').trim() });
      }
    }
  }
  return settings;
}
