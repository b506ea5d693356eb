// Adds to the tasks of a tool's list what the list implies: their order, their criteria, and which belong together.

import type { Line } from '../lines.ts';
import type { Box } from '../outline.ts';
import type { Task } from '../parse.ts';
import { idKey } from '../task-id.ts';
import { listFolderOf } from './formats.ts';
import type { ListFormat } from './list-format.ts';
import { idFinder } from './mentions.ts';
import { putInOrder } from './order.ts';
import type { Entry, ListOutline, Section } from './outline.ts';
import { storiesIn } from './spec-kit.ts';
import { pairTests } from './test-first.ts';

export interface ListTask {
  task: Task;
  /** Its title without tags such as `[P]`. */
  subject: string;
  /** Its lines, without the fields that vralphy reads. */
  text: string;
  sections: Section[];
  /** The boxes that it is a sub-task of, outermost first. */
  parents: Box[];
  story: string | null;
  /** The same for the tasks of one story, one parent or one heading. */
  scope: string;
  isParallel: boolean;
  /** The tasks whose ids are in its text. */
  mentions: ListTask[];
  /** The tasks that it is said to depend on. */
  needs: ListTask[];
  /** For a test-first task: the task that makes it pass. */
  passesWith: ListTask | null;
  /** The test-first tasks that it makes pass. */
  tests: ListTask[];
}

export interface TaskList {
  format: ListFormat;
  /** The feature's folder. It ends in `/` unless it is the project's own. */
  folder: string;
  /** The author's tasks, in the order of the file. */
  tasks: ListTask[];
  /** In the order in which they are built, without the test-first tasks. */
  ordered: ListTask[];
}

const MOST_SMALL_LINES = 4;
const PHASE = /^\W*(?:phase |stage )?\d/i;
const TAGS = /^(?:[\s*_`]*\[[^\]]{1,20}\](?!\()[*_`]*|\(P\))+\s*/;
const PARALLEL = /\[P\]|\(P\)/i;
const TASK_ID = String.raw`[Tt]\d{1,9}[a-z]?|\d{1,4}(?:\.\d{1,4})*`;
const IDS = String.raw`(?:(?:tasks? )?(?:${TASK_ID})|[\s,&+()*_\x60–-]|and\b|to\b|through\b)+`;
const WAITS = String.raw`(?:depends(?: on)?|dependenc(?:y|ies)|requires|needs|after|blocked by)[*_]*:?`;
const DEPENDS = new RegExp(String.raw`(?<![a-z])${WAITS}(${IDS})`, 'gi');
const PRECEDES = /\b(?:blocks?|before)\b|→|->/i;

const idsIn = idFinder(TASK_ID);

/** `tasks` are those of the outline's boxes. Their `after` and `specs` are filled in. */
export function readTaskList(
  format: ListFormat,
  path: string,
  { entries, prose }: ListOutline,
  tasks: readonly Task[],
  lines: readonly Line[],
): TaskList {
  const folder = `${listFolderOf(path)}/`.replace(/^\/$/, '');
  const taskAt = new Map(tasks.map((task) => [task.line - 1, task]));
  const withSubTasks = new Set(entries.flatMap(({ box, parent }) => (box.id !== null && parent) || []));
  const all = entries.flatMap((entry) => {
    const task = taskAt.get(entry.box.line);
    return task ? { entry, listed: listTaskOf(task, entry, lines, withSubTasks.has(entry)) } : [];
  });
  const byId = new Map(all.map(({ listed }) => [idKey(listed.task.id ?? ''), [listed]]));
  for (const { listed } of all)
    for (const { id, subTasks } of listed.parents)
      if (subTasks) byId.set(idKey(id ?? ''), [...(byId.get(idKey(id ?? '')) ?? []), listed]);
  // A bare number is an id only where the list's own ids are numbers, and only if the text says that it is one.
  const named = (text: string, isId = (id: string) => /^t/i.test(id) || format.allowsUnnumbered) =>
    idsIn(text).flatMap((id) => (isId(id) ? (byId.get(idKey(id)) ?? []) : []));

  const authors = all.flatMap(({ entry, listed }) => (entry.isAdded ? [] : listed));
  for (const { entry, listed } of all) {
    listed.needs = [...listed.text.matchAll(DEPENDS)].flatMap(([, ids = '']) =>
      named(
        ids,
        (id) => /^t/i.test(id) || (format.allowsUnnumbered && (id.includes('.') || /task/i.test(ids) || entry.isAdded)),
      ),
    );
    listed.mentions = named(listed.subject, (id) => /^t|\./i.test(id)).filter((other) => other !== listed);
    if (entry.isAdded) listed.task.after = listed.needs.flatMap(({ task }) => task.id ?? []);
  }
  const citedInProse = readProse(prose, format, (text) => named(text, (id) => /^t/i.test(id)));
  for (const listed of authors) cite(listed, format, folder, citedInProse.get(listed) ?? []);
  for (const [test, partner] of pairTests(authors)) {
    test.passesWith = partner;
    partner.tests.push(test);
  }
  return { format, folder, tasks: authors, ordered: putInOrder(authors) };
}

function listTaskOf(task: Task, entry: Entry, lines: readonly Line[], hasSubTasks: boolean): ListTask {
  const { box, sections } = entry;
  const parents: Box[] = [];
  for (let above = entry.parent; above; above = above.parent) parents.unshift(above.box);
  const isOwnLine = (offset: number) =>
    !box.fields.some(({ line, end }) => box.line + offset >= line && box.line + offset < end);
  const authorsLines = lines.slice(box.line, box.end).filter((line, at) => line.kind !== 'blank' && isOwnLine(at));
  const tags = TAGS.exec(task.title)?.[0] ?? '';
  const [story = null] = [tags, ...sections.map(({ name }) => name).reverse()].flatMap(storiesIn);
  const phase = sections.find(({ name }) => PHASE.test(name)) ?? (story ? sections[0] : sections.at(-1));
  const top = parents[0] ?? box;
  // Kiro's top-level tasks are whole features where they have sub-tasks or a list of details.
  const isFeature =
    /^\d+$/.test(top.id ?? '') && (top !== box || hasSubTasks || authorsLines.length > MOST_SMALL_LINES);
  return {
    task,
    subject: task.title.slice(tags.length),
    text: authorsLines.map(({ text }) => text).join('\n'),
    sections,
    parents,
    story,
    scope: isFeature ? `task ${top.line}` : `${story} ${phase?.name}`,
    isParallel: PARALLEL.test(tags) || /\[P\]\W*$/.test(task.title),
    mentions: [],
    needs: [],
    passesWith: null,
    tests: [],
  };
}

/** Takes the order from lines such as "T008 blocks T009", and returns the criteria that a line gives for its tasks. */
function readProse(
  prose: readonly string[],
  format: ListFormat,
  named: (text: string) => ListTask[],
): Map<ListTask, string[]> {
  const cited = new Map<ListTask, string[]>();
  for (const line of prose) {
    const criteria = format.citedIn(line).filter((id) => !id.startsWith('US'));
    for (const task of criteria.length > 0 ? named(line) : [])
      cited.set(task, [...(cited.get(task) ?? []), ...criteria]);
    const steps = PRECEDES.test(line) ? line.split(PRECEDES) : line.split(new RegExp(WAITS, 'i')).reverse();
    const chain = steps.map(named);
    // Such a line is loosely worded, so it may add to the order of the list, but never reverse it.
    for (const [at, later] of chain.entries())
      for (const one of later) one.needs.push(...(chain[at - 1] ?? []).filter(({ task }) => task.line < one.task.line));
  }
  return cited;
}

function cite(listed: ListTask, format: ListFormat, folder: string, fromProse: readonly string[]): void {
  const { task, text, sections, story } = listed;
  const inHeadings = format.citedIn(sections.flatMap(({ name, intro }) => [name, ...intro]).join('\n'));
  const own = [...format.citedIn(text), ...fromProse, ...inHeadings.filter((id) => !id.startsWith('US'))];
  const criteria = [...new Set([...(story && format.citedIn(story).length > 0 ? [story] : []), ...own])];
  const path = folder + format.spec;
  if (criteria.length > 0) task.specs.push({ path, criteria });
  if (criteria.length === 0 || format.meetsWholeSpec) task.specs.push({ path, criteria: [] });
}
