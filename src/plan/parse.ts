import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { isOversize, refuseOversize } from '../formats/limits.ts';
import { type Line, scanLines } from './lines.ts';
import { type Box, type Outline, readOutline } from './outline.ts';
import { readSpecs, type SpecReference } from './references.ts';
import { formatOf } from './tools/formats.ts';
import { readListOutline } from './tools/outline.ts';
import { readTaskList, type TaskList } from './tools/task-list.ts';

export interface Task {
  /** In the form `T3`, however it was typed. In a tool's list it is the author's, such as `T003` or `2.1`. */
  id: string | null;
  title: string;
  state: 'open' | 'done' | 'blocked';
  /** Counted from 1. */
  line: number;
  section: string | null;
  after: string[];
  specs: SpecReference[];
  checks: string[];
  blocked: string | null;
  /** The question that is still open: whatever was asked after the last answer. */
  question: string | null;
  answers: string[];
  /** What a builder could not do or check. A doubt stands until the user removes it from the plan. */
  doubts: string[];
  /** Why a builder holds that the task's check is wrong. */
  disputes: string[];
  /** The task's lines with its notes, steps and fields, joined by LF. */
  source: string;
}

/** A task that `build` may pick, which always has an id. */
export type NamedTask = Task & { id: string };

export interface Plan {
  /** Its file, from the project's folder. */
  path: string;
  text: string;
  tasks: Task[];
  passedOver: Outline['passedOver'];
  /** Present if spec-kit, OpenSpec or Kiro wrote it. */
  list?: TaskList;
  /** Where everything is in the text, so that an edit can leave the other lines as they are. */
  layout: { lines: Line[]; boxes: Box[] };
}

const MAX_LINES = 500_000;

export function parsePlan(text: string, path: string = LAYOUT.plan): Plan {
  refuseOversize('plan', path, Buffer.byteLength(text));
  if (isTooLarge(text)) {
    throw new UserError(
      `${path} is over the limit of ${MAX_LINES.toLocaleString('en')} lines.`,
      'Remove finished tasks and pasted output from it.',
    );
  }
  const lines = scanLines(text);
  const format = formatOf(path, text);
  const listed = format && readListOutline(lines, format);
  const { boxes, passedOver } = listed ?? readOutline(lines);
  const tasks = boxes.filter(isTask).map((box) => taskOf(box, lines));
  const list = format && listed && { list: readTaskList(format, path, listed, tasks, lines) };
  return { path, text, tasks, passedOver, ...list, layout: { lines, boxes } };
}

export function isTooLarge(text: string): boolean {
  if (text.length <= MAX_LINES) return false;
  const lineEnd = /\r\n?|\n/g;
  let count = 0;
  while (count <= MAX_LINES && lineEnd.test(text)) count++;
  return count > MAX_LINES || isOversize('plan', Buffer.byteLength(text));
}

export function isTask(box: Box): boolean {
  return box.role === 'task';
}

export function isUnfinished(box: Box): boolean {
  return box.role === 'task' && box.mark === 'open';
}

export function taskBoxes(plan: Plan): Box[] {
  return plan.layout.boxes.filter(isTask);
}

/** The boxes within a box's lines: its steps, and the tasks and criteria under it. */
export function boxesUnder(plan: Plan, box: Box): Box[] {
  return plan.layout.boxes.slice(boxIndexFrom(plan, box.line + 1), boxIndexFrom(plan, box.end));
}

/** The index of the first box at or below a line. It bisects, since a merge asks this for many tasks of a long plan. */
export function boxIndexFrom({ layout: { boxes } }: Plan, line: number): number {
  let [low, high] = [0, boxes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((boxes[middle]?.line ?? line) < line) low = middle + 1;
    else high = middle;
  }
  return low;
}

function taskOf(box: Box, lines: Line[]): Task {
  const task: Task = {
    id: box.id,
    title: box.title,
    state: 'open',
    line: box.line + 1,
    section: box.section,
    after: [],
    specs: [],
    checks: [],
    blocked: null,
    question: null,
    answers: [],
    doubts: [],
    disputes: [],
    source: lines
      .slice(box.line, box.end)
      .map((line) => line.text)
      .join('\n'),
  };
  for (const { name, values } of box.fields) {
    for (const value of values) {
      if (name === 'after') task.after.push(value);
      else if (name === 'check') task.checks.push(value);
      else if (name === 'spec') task.specs.push(...readSpecs(value));
      else if (name === 'doubt') task.doubts.push(value);
      else if (name === 'dispute') task.disputes.push(value);
      else if (name !== 'answer') task[name] = task[name] === null ? value : `${task[name]} ${value}`;
      else {
        task.answers.push(value);
        task.question = null;
      }
    }
  }
  task.after = [...new Set([...task.after, ...(box.waitsFor ?? []).flatMap(({ id }) => id ?? [])])];
  // `tasks retry` quotes the reason in a note, and that or an answer takes the task up again.
  if (box.listedAsBlocked && task.answers.length === 0 && !task.source.includes(box.listedAsBlocked))
    task.blocked ??= box.listedAsBlocked;
  if (box.mark === 'ticked') task.state = 'done';
  else if (task.blocked !== null || task.question !== null) task.state = 'blocked';
  return task;
}
