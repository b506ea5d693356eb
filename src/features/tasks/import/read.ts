import { UserError } from '../../../errors.ts';
import { parseJsonc } from '../../../formats/jsonc.ts';
import { plainText } from '../../../formats/text.ts';
import { requireYaml } from '../../../formats/yaml.ts';
import { lineContent } from '../../../plan/lines.ts';
import { isTask, parsePlan } from '../../../plan/parse.ts';
import { DataNode, withoutColours } from './data-node.ts';
import { readIssues } from './issues.ts';
import type { ParsedBacklog } from './item.ts';
import { readRalphy } from './ralphy.ts';
import { readStories } from './stories.ts';

const FORMATS =
  'vralphy imports a prd.json with "userStories", YAML with "tasks", a Markdown list of "- [ ] title" lines, and the output of gh issue list --json.';

/** Reads a backlog in whichever of the formats it is. `name` is the file's, for messages and as a hint. */
export function readBacklog(saved: string, name: string): ParsedBacklog {
  const text = withoutColours(plainText(saved));
  const syntax = syntaxOf(text, name);
  const backlog = syntax === 'md' ? readChecklist(text) : readData(text, name, syntax);
  if (!backlog) throw new UserError(`No backlog can be found in ${name}.`, FORMATS);
  return backlog;
}

function syntaxOf(text: string, name: string): 'json' | 'yaml' | 'md' {
  if (/\.(?:md|markdown)$/i.test(name)) return 'md';
  if (/\.ya?ml$/i.test(name)) return 'yaml';
  if (/\.jsonc?$/i.test(name) || /^(?:\{|\[\s*\{|\[\s*\]$|\/[/*])/.test(text.trim())) return 'json';
  return /^["']?tasks["']? *:/im.test(text) && !/^[ \t]*[-*+] +\[.?\]/m.test(text) ? 'yaml' : 'md';
}

function readData(text: string, name: string, syntax: 'json' | 'yaml'): ParsedBacklog | null {
  const { value, lineOf } =
    syntax === 'json' ? parseJsonc(text, name, { mayRepeatKeys: true }) : requireYaml(text, name, 'failsafe');
  const file = new DataNode(value, [], { name, lineOf });
  const has = (key: string) => !file.field(key).isAbsent;
  const read = has('userStories') ? readStories : has('tasks') ? readRalphy : file.isList ? readIssues : null;
  return read && { items: read(file), passedOver: 0 };
}

/** A checklist is read as a plan is, but its fields and steps are kept as mere text. */
function readChecklist(text: string): ParsedBacklog | null {
  const { layout, passedOver } = parsePlan(text);
  if (layout.boxes.length === 0) return null;
  const items = layout.boxes.filter(isTask).map(({ title, id, mark, section, line, end }) => ({
    origin: null,
    title: title || (id ?? ''),
    description: layout.lines
      .slice(line + 1, end)
      .map(lineContent)
      .join('\n'),
    details: section === null ? [] : [`Listed under: ${section}`],
    isFinished: mark === 'ticked',
    after: [],
  }));
  return { items, passedOver: passedOver.length };
}
