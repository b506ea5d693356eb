import { bestEffort, UserError } from '../../../errors.ts';
import { parseJsonc } from '../../../formats/jsonc.ts';
import { plainText, withoutColours } from '../../../formats/text.ts';
import { requireYaml } from '../../../formats/yaml.ts';
import { lineContent } from '../../../plan/lines.ts';
import { isTask, parsePlan } from '../../../plan/parse.ts';
import { isBead, readBeads } from './beads.ts';
import { DataNode } from './data-node.ts';
import { readIssues } from './issues.ts';
import type { BacklogItem, ParsedBacklog } from './item.ts';
import { readRalphy } from './ralphy.ts';
import { readStories } from './stories.ts';
import { readTaskMaster, tagsIn } from './task-master.ts';

const FORMATS =
  'vralphy imports a prd.json with "userStories", YAML with "tasks", the tasks.json of Task Master, the JSONL of beads, a Markdown list of "- [ ] title" lines, and the output of gh issue list --json.';

/** Reads a backlog in whichever of the formats it is. `name` is the file's, for messages and as a hint. */
export function readBacklog(saved: string, name: string): ParsedBacklog {
  const text = withoutColours(plainText(saved));
  const syntax = syntaxOf(text, name);
  const backlog =
    syntax === 'md' ? readChecklist(text) : syntax === 'jsonl' ? readLines(text, name) : readData(text, name, syntax);
  if (!backlog) throw new UserError(`No backlog can be found in ${name}.`, FORMATS);
  return backlog;
}

function syntaxOf(text: string, name: string): 'json' | 'jsonl' | 'yaml' | 'md' {
  if (/\.(?:jsonl|ndjson)$/i.test(name) || /^\{.*\}[ \t]*\n\s*\{/.test(text.trim())) return 'jsonl';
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
  const items = has('userStories') ? readStories(file) : has('tasks') ? readTasks(file) : readUnnamed(file);
  return items && { items, passedOver: 0 };
}

/** Task Master's older files have the same key as ralphy's, whose tasks have no ids. */
function readTasks(file: DataNode): BacklogItem[] {
  const tasks = file.field('tasks').list();
  const isTaskMasters = tasks.every((task) => !task.field('id').isAbsent && task.field('parallel_group').isAbsent);
  return isTaskMasters ? readTaskMaster(tasks, 'master') : readRalphy(file);
}

function readUnnamed(file: DataNode): BacklogItem[] | null {
  if (file.list().some(isBead)) return readBeads(file.list());
  if (file.isList) return readIssues(file);
  const tags = tagsIn(file);
  return tags.length > 0 ? tags.flatMap((tag) => readTaskMaster(tag.field('tasks').list(), tag.key)) : null;
}

/** beads keeps one issue on each line. */
function readLines(text: string, name: string): ParsedBacklog {
  const issues = text.split('\n').flatMap((line, at) => {
    if (line.trim() === '') return [];
    const value: unknown = bestEffort(() => JSON.parse(line));
    const issue = new DataNode(value, [], { name, lineOf: () => at + 1 });
    if (issue.isRecord) return issue;
    throw issue.error('this line is not a JSON object', 'Fix or remove it, or export the issues again with: bd export');
  });
  return { items: readBeads(issues), passedOver: 0 };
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
