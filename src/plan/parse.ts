import { UserError } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { isOversize, refuseOversize } from '../formats/limits.ts';
import { type Line, scanLines, splitLines } from './lines.ts';
import { type Box, type Outline, Outliner } from './outline.ts';
import { readSpecs, type SpecReference } from './references.ts';
import { type Reading, reread } from './reread.ts';

export interface Task {
  /** In the form `T3`, however it was typed. */
  id: string | null;
  title: string;
  state: 'open' | 'done' | 'blocked';
  /** From 1. */
  line: number;
  section: string | null;
  after: string[];
  specs: SpecReference[];
  checks: string[];
  blocked: string | null;
  /** What was asked since the last answer. */
  question: string | null;
  answers: string[];
  /** The task's lines with its notes, steps and fields, joined by LF. */
  source: string;
}

/** A task that `build` may pick, which always has an id. */
export type NamedTask = Task & { id: string };

export interface Plan {
  text: string;
  tasks: Task[];
  passedOver: Outline['passedOver'];
  /** Where everything stands in the text, for the modules of this folder. */
  layout: { lines: Line[]; boxes: Box[] };
}

const MAX_LINES = 500_000;

/** A plan is read again and again, and has seldom changed in more than one place since the last time. */
let lastParsed: Plan | undefined;

export function parsePlan(text: string): Plan {
  if (lastParsed?.text !== text) lastParsed = readPlan(text, lastParsed);
  return lastParsed;
}

function readPlan(text: string, earlier: Plan | undefined): Plan {
  refuseOversize('plan', LAYOUT.plan, Buffer.byteLength(text));
  if (isTooLarge(text)) {
    throw new UserError(
      `${LAYOUT.plan} is over the limit of ${MAX_LINES.toLocaleString('en')} lines.`,
      'Remove finished tasks and pasted output from it.',
    );
  }
  const split = splitLines(text);
  return { text, ...((earlier && reread(earlier, split, readLines)) ?? readLines(scanLines(split))) };
}

function readLines(lines: Line[]): Reading {
  const { boxes, passedOver } = new Outliner(lines).read();
  const tasks = boxes.filter(isTask).map((box) => taskOf(box, lines));
  return { tasks, passedOver, layout: { lines, boxes } };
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
      else if (name !== 'answer') task[name] = task[name] === null ? value : `${task[name]} ${value}`;
      else {
        task.answers.push(value);
        task.question = null;
      }
    }
  }
  if (task.after.length > 1) task.after = [...new Set(task.after)];
  if (box.mark === 'ticked') task.state = 'done';
  else if (task.blocked !== null || task.question !== null) task.state = 'blocked';
  return task;
}
