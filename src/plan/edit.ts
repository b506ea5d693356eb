import { UserError } from '../errors.ts';
import { groupBy } from '../formats/group-by.ts';
import { oneLine } from '../formats/text.ts';
import { backticksAround } from '../formats/wording.ts';
import { type FieldName, NO_REASON, readKey, saysNothing } from './fields.ts';
import { idFromNumber, idNumber, withId } from './head.ts';
import { numberingOf } from './numbering.ts';
import type { Box } from './outline.ts';
import { boxesUnder, isTask, isUnfinished, type Plan } from './parse.ts';
import { type Block, blockOf, insertionPoint, outermost, Rewrite } from './rewrite.ts';
import { ADDED_HEADING } from './tools/list-format.ts';

export interface NewTask {
  id: string;
  title: string;
  after?: string[];
  spec?: string;
  /** One command, or several. */
  check?: string | string[];
  notes?: string[];
}

const IDS_PER_LINE = 50;

type TextField = 'blocked' | 'question' | 'answer' | 'doubt' | 'dispute' | 'note';

/** The highest id number on any box, including steps and future work, or 0 if there is none. */
export function highestId(plan: Plan): number {
  return plan.layout.boxes.reduce((highest, box) => Math.max(highest, idNumber(box.id)), 0);
}

/** Gives a new id to each unfinished task that has none, and a box to one that has nothing to tick. */
export function assignIds(plan: Plan, highestUsed: number): Plan {
  const rewrite = new Rewrite(plan);
  let number = Math.max(highestUsed, highestId(plan));
  for (const box of plan.layout.boxes) {
    if (!isUnfinished(box)) continue;
    if (box.id === null) {
      // "Task 3" becomes T3 where it can, so that the two numbers do not confuse.
      const own = box.isImplied ? Number(numberingOf(box.title)?.number) : 0;
      number = Number.isInteger(own) && own > number ? own : number + 1;
      rewrite.editLine(box.line, (text) => withId(text, null, idFromNumber(number)));
    }
    if (box.isImplied && !stepsOf(plan, box).some(({ mark }) => mark === 'open')) rewrite.setTick(box.line, false);
  }
  return rewrite.apply();
}

/** Ticks a task and its steps. A step that was left open under it would be read as a new task. */
export function tickTask(plan: Plan, ...ids: string[]): Plan {
  return tickingOf(plan, ids).apply();
}

/** The text of the plan with these tasks ticked, for a caller that does not need it parsed. */
export function tickedText(plan: Plan, ...ids: string[]): string {
  return tickingOf(plan, ids).text();
}

function tickingOf(plan: Plan, ids: readonly string[]): Rewrite {
  const open = ids.map((id) => boxOf(plan, id)).filter(({ mark }) => mark !== 'ticked');
  return setTicks(plan, open, true);
}

/** Unticks a task with its steps. One that was pruned comes back as `earlier` has it, or else by its title. */
export function reopen(plan: Plan, task: { id: string; title: string }, earlier: Plan): Plan {
  const boxIn = ({ layout }: Plan) => layout.boxes.find((box) => isTask(box) && box.id === task.id);
  const box = boxIn(plan);
  if (box) return setTicks(plan, [box], false).apply();
  const old = boxIn(earlier);
  return old ? addBlocks(plan, [blockOf(earlier, old)], 'first') : addTask(plan, task, 'first');
}

function setTicks(plan: Plan, tasks: readonly Box[], ticked: boolean): Rewrite {
  const rewrite = new Rewrite(plan);
  const repeats = groupBy(plan.layout.boxes, (box) => box.repeats ?? null);
  const boxesOf = (task: Box) => {
    const steps = stepsOf(plan, task);
    return [...(task.isImplied && steps.length > 0 ? [] : [task]), ...steps, ...(repeats.get(task.line) ?? [])];
  };
  const isChanged = (box: Box): boolean => tasks.includes(box) || (box.subTasks?.some(isChanged) ?? false);
  const isDone = (box: Box): boolean => box.subTasks?.every(isDone) ?? (box.mark === 'ticked' || tasks.includes(box));
  const parents = plan.layout.boxes.filter((box) => box.subTasks && isChanged(box) && (!ticked || isDone(box)));
  for (const { line, mark } of [...tasks.flatMap(boxesOf), ...parents]) {
    if (mark === (ticked ? 'open' : 'ticked')) rewrite.setTick(line, ticked);
  }
  return rewrite;
}

export function addField(plan: Plan, id: string, field: TextField, text: string): Plan {
  return new Rewrite(plan).append(boxOf(plan, id), [fieldLine(field, text)]).apply();
}

export function unblock(plan: Plan, id: string): Plan {
  return removeFields(plan, id, 'blocked');
}

export function removeFields(plan: Plan, id: string, name: FieldName): Plan {
  const rewrite = new Rewrite(plan);
  for (const field of boxOf(plan, id).fields) if (field.name === name) rewrite.remove(field);
  return rewrite.apply();
}

export function removeChecks(plan: Plan, id: string, commands: readonly string[]): Plan {
  const box = boxOf(plan, id);
  const fields = box.fields.filter(
    ({ name, values }) => name === 'check' && values.some((one) => commands.includes(one)),
  );
  const others = fields.flatMap(({ values }) => values).filter((one) => !commands.includes(one));
  const rewrite = new Rewrite(plan);
  for (const field of fields) rewrite.remove(field);
  const without = rewrite.apply();
  return others.length > 0
    ? new Rewrite(without).append(boxOf(without, id), others.flatMap(checkLines)).apply()
    : without;
}

export function addTask(plan: Plan, task: NewTask, where: 'first' | 'last'): Plan {
  return addTasks(plan, [task], where);
}

export function addTasks(plan: Plan, tasks: readonly NewTask[], where: 'first' | 'last'): Plan {
  return addBlocks(plan, tasks.map(blockFor), where);
}

function blockFor({ after = [], ...task }: NewTask): Block {
  const waits = Array.from({ length: Math.ceil(after.length / IDS_PER_LINE) }, (_, line) =>
    after.slice(line * IDS_PER_LINE, (line + 1) * IDS_PER_LINE),
  );
  const body = [
    ...(task.spec ? [`- spec: ${oneLine(task.spec)}`] : []),
    ...waits.map((ids) => `- after: ${oneLine(ids.join(', '))}`),
    ...[task.check ?? []].flat().flatMap((check) => (check.trim() ? checkLines(check.trim()) : [])),
    ...(task.notes ?? []).map((note) => fieldLine('note', note)),
  ];
  const head = `[ ] ${task.id} ${oneLine(task.title).replace(/^([^\p{L}\d~]*)~~/u, '$1\\~~')}`;
  return { head, body };
}

/** Adds tasks before the first unfinished one, or after the last task. */
export function addBlocks(plan: Plan, blocks: Block[], where: 'first' | 'last'): Plan {
  if (blocks.length === 0) return plan;
  if (plan.list) return addBelowList(plan, blocks);
  const { boxes } = plan.layout;
  const next = where === 'first' ? boxes.find(isUnfinished) : undefined;
  const neighbour = next ?? boxes.findLast(isTask);
  if (!neighbour) return startList(plan, blocks);
  const rewrite = new Rewrite(plan);
  const sibling = outermost(plan, neighbour);
  for (const block of blocks) rewrite.place(block, next ? 'before' : 'after', sibling);
  return rewrite.apply();
}

function addBelowList(plan: Plan, blocks: Block[]): Plan {
  const { lines } = plan.layout;
  const heading = lines.some(({ text }) => text === ADDED_HEADING) ? [] : ['', ADDED_HEADING, ''];
  const at = insertionPoint(plan, 0, lines.length, lines.length);
  return new Rewrite(plan).insert(at, [...heading, ...asItems(blocks)]).apply();
}

function asItems(blocks: Block[]): string[] {
  return blocks.flatMap(({ head, body }) => [`- ${head}`, ...body.map((text) => text && `  ${text}`)]);
}

/** Adds the first tasks at the end, under a new heading if they would otherwise not be read as tasks. */
function startList(plan: Plan, blocks: Block[]): Plan {
  const { lines } = plan.layout;
  const at = insertionPoint(plan, 0, lines.length, lines.length);
  const gap = at > 0 && lines[at - 1]?.kind !== 'blank' ? [''] : [];
  const list = asItems(blocks);
  const under = (...heading: string[]) => new Rewrite(plan).insert(at, [...gap, ...heading, ...list]).apply();
  for (const heading of [[], ['## Tasks', '']]) {
    const started = under(...heading);
    if (started.tasks[0]?.line === at + gap.length + heading.length + 1) return started;
  }
  return under('# Tasks', '');
}

/** Removes a task with its notes and steps. If other tasks are nested under it, its line stays, without the box. */
export function removeTask(plan: Plan, id: string): Plan {
  const rewrite = new Rewrite(plan);
  dropTask(plan, boxOf(plan, id), rewrite);
  return rewrite.apply();
}

export function dropTask(plan: Plan, box: Box, rewrite: Rewrite): void {
  if (!boxesUnder(plan, box).some(isTask)) rewrite.remove(box);
  else for (const { line, title } of [box, ...stepsOf(plan, box)]) rewrite.setContent(line, asNote(title));
}

function fieldLine(field: TextField, text: string): string {
  const value = oneLine(text);
  if (field === 'note') return `- ${asNote(value)}`;
  if (value === '') return `- ${field}: ${field === 'blocked' ? NO_REASON : '(empty)'}`;
  return `- ${field}: ${field !== 'answer' && saysNothing(value) ? `"${value}"` : value}`;
}

/** Puts `note:` in front of text that could be read as a field, a box or a heading. */
export function asNote(text: string): string {
  return /^\p{L}/u.test(text) && !readKey(text) ? text : `note: ${text}`.trimEnd();
}

function checkLines(command: string): string[] {
  const lines = command.split(/\r\n|\n|\r/);
  const quote = backticksAround(command, lines.length > 1 ? 3 : 1);
  if (lines.length > 1) return ['- check:', ...[quote, ...lines, quote].map((text) => `  ${text}`)];
  const pad = quote.length > 1 ? ' ' : '';
  return [`- check: ${quote}${pad}${command}${pad}${quote}`];
}

/** Changes the ids in a task's `after:` fields. An id that `change` maps to `null` is dropped. */
export function rewriteWaits(rewrite: Rewrite, task: Box, change: (id: string) => string | null): void {
  for (const field of task.fields) {
    if (field.name !== 'after' || field.values.every((id) => change(id) === id)) continue;
    const ids = field.values.flatMap((id) => change(id) ?? []);
    if (ids.length === 0) rewrite.remove(field);
    else rewrite.setContent(field.line, `after: ${ids.join(', ')}`).remove({ line: field.line + 1, end: field.end });
  }
}

function boxOf(plan: Plan, id: string): Box {
  const box = plan.layout.boxes.find((candidate) => candidate.id === id && isTask(candidate));
  if (!box) throw new UserError(`The plan has no task ${id}.`, 'Run `vralphy tasks` to see the ids.');
  return box;
}

export function stepsOf(plan: Plan, box: Box): Box[] {
  return boxesUnder(plan, box).filter((other) => other.owner === box.line && other.role === 'step');
}
