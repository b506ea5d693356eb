import { isOversize } from '../formats/limits.ts';
import { withoutColours } from '../formats/text.ts';
import { readHead } from './head.ts';
import { type Line, lineContent, readLine } from './lines.ts';
import { type Box, openBoxesIn } from './outline.ts';
import { isTask, isUnfinished, type Plan, type Task } from './parse.ts';

export interface Problem {
  /** Counted from 1. */
  line: number;
  message: string;
}

interface Wait {
  id: string;
  line: number;
}

/** A line that starts like a task, and a box or status that is in no list. */
const WORK =
  /^\W{0,4}(?:T-?\d+\b|(?:task|step|phase) \d|(?:to ?do|add|build|create|implement|write|fix|move|remove|refactor|update|set up|support|make|replace|extract|migrate|wire)\b:? \S)/i;
const STRAY_BOX =
  /\[ \]\s*\w|[☐⬜]|\|\s*(?:not started|to ?do|pending|open|in progress|planned)\s*\||^\|\s*(?:tasks?|T\d+)\s*\|/i;

/** The faults that would make a build misread an unfinished task, or never reach it. `isLanded` knows pruned tasks. */
export function planProblems(plan: Plan, isLanded: (id: string) => boolean): Problem[] {
  const unfinished = plan.layout.boxes.filter(isUnfinished);
  return [
    ...conflictLines(plan)
      .slice(0, 1)
      .map((at) => ({ line: at + 1, message: 'The plan has merge conflict markers. Resolve the conflict.' })),
    ...unclosedLines(plan).map((at) => ({
      line: at + 1,
      message: `This ${plan.layout.lines[at]?.opens?.kind === 'fence' ? 'code fence' : 'comment'} is never closed, and hides the tasks after it. Close it.`,
    })),
    ...colouredBoxes(plan),
    ...duplicateIds(plan),
    ...oversizeTasks(plan),
    ...faultyFields(unfinished),
    ...unknownIds(plan, unfinished, isLanded),
    ...circles(unfinished),
  ].sort((one, other) => one.line - other.line);
}

/** The open tasks that wait for no unfinished task, in the order of the file. */
export function readyTasks(plan: Plan): Task[] {
  const unfinished = new Set<string | null>();
  for (const task of plan.tasks) if (task.state !== 'done') unfinished.add(task.id);
  return plan.tasks.filter((task) => task.state === 'open' && !task.after.some((id) => unfinished.has(id)));
}

/** The marker lines of merge conflicts, from 0. */
export function conflictLines({ text, layout }: Plan): number[] {
  if (!text.includes('<<<<<<<') && !text.includes('>>>>>>>')) return [];
  let inside = false;
  return layout.lines.flatMap((line, at) => {
    if (line.kind === 'verbatim') return [];
    if (/^(?:<{7}|>{7})(?: |$)/.test(line.text)) inside = line.text.startsWith('<');
    else if (!inside || !/^(?:={7}|\|{7})(?: |$)/.test(line.text)) return [];
    return [at];
  });
}

/** The lines, from 0, that open a fence or comment which is never closed and has open boxes in it. */
export function unclosedLines({ layout: { lines } }: Plan): number[] {
  const found: number[] = [];
  lines.forEach(({ opens }, at) => {
    if (opens && !opens.closed && openBoxesIn(lines, at, at + opens.length).length > 0) found.push(at);
  });
  return found;
}

function colouredBoxes({ text, layout: { lines } }: Plan): Problem[] {
  if (!text.includes('\u001B')) return [];
  const message = 'This box is not read, as it has the colour codes of a terminal. Remove them.';
  const isOpenBox = (line: string) => readHead(readLine(line))?.mark === 'open';
  return lines.flatMap((line, at) =>
    line.kind !== 'verbatim' && !isOpenBox(line.text) && isOpenBox(withoutColours(line.text))
      ? { line: at + 1, message }
      : [],
  );
}

function duplicateIds(plan: Plan): Problem[] {
  const seen = new Map<string, Task>();
  const problems: Problem[] = [];
  for (const task of plan.tasks) {
    if (task.id === null) continue;
    const earlier = seen.get(task.id);
    if (earlier && (earlier.state !== 'done' || task.state !== 'done')) {
      const message = `${task.id} is the id of two tasks. Remove it from one, which then gets a new id.`;
      problems.push({ line: task.line, message });
    } else seen.set(task.id, task);
  }
  return problems;
}

/** A task is quoted whole in its brief, so it has to fit there. */
function oversizeTasks({ tasks }: Plan): Problem[] {
  const message = 'This task is over the limit of 1 MB. Move the long part to a file, and name that file in a note.';
  return tasks.flatMap(({ state, source, line }) =>
    state !== 'done' && isOversize('prompt', source.length) ? { line, message } : [],
  );
}

function faultyFields(unfinished: Box[]): Problem[] {
  const problems: Problem[] = [];
  for (const { fields } of unfinished) {
    for (const { line, fault } of fields) if (fault !== null) problems.push({ line: line + 1, message: fault });
  }
  return problems;
}

/** The ids that any of these tasks waits for. */
export function awaitedIds(tasks: Box[]): Set<string | null> {
  return new Set(tasks.flatMap(waitsOf).map(({ id }) => id));
}

function waitsOf(box: Box): Wait[] {
  const fields = box.fields.filter(({ name }) => name === 'after');
  return fields.flatMap(({ values, line }) => values.map((id) => ({ id, line: line + 1 })));
}

function unknownIds(plan: Plan, unfinished: Box[], isLanded: (id: string) => boolean): Problem[] {
  const roles = new Map<string | null, Box['role']>();
  for (const box of plan.layout.boxes) if (isTask(box) || !roles.has(box.id)) roles.set(box.id, box.role);
  const problems: Problem[] = [];
  for (const box of unfinished) {
    for (const { id, line } of waitsOf(box)) {
      const role = roles.get(id);
      if (role === 'task' || isLanded(id)) continue;
      const what = role === undefined ? 'no task of this plan' : role === 'step' ? 'a step of a task' : 'set aside';
      problems.push({ line, message: `after: names ${id}, which is ${what}. Name a task, or remove ${id}.` });
    }
  }
  return problems;
}

/** One problem for each wait that closes a circle. The search keeps its own stack, as chains can be very long. */
function circles(unfinished: Box[]): Problem[] {
  const unvisited = new Map(unfinished.map((box) => [box.id, box]));
  const onPath = new Set<string | null>();
  const path: { id: string | null; waits: Wait[] }[] = [];
  const problems: Problem[] = [];
  const visit = (box: Box) => {
    unvisited.delete(box.id);
    onPath.add(box.id);
    path.push({ id: box.id, waits: waitsOf(box) });
  };
  for (const root of unvisited.values()) {
    visit(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const wait = top.waits.pop();
      if (!wait) {
        onPath.delete(top.id);
        path.pop();
        continue;
      }
      const next = unvisited.get(wait.id);
      if (next) visit(next);
      else if (onPath.has(wait.id)) problems.push({ line: wait.line, message: circleMessage(top.id, wait.id) });
    }
  }
  return problems;
}

function circleMessage(id: string | null, awaited: string): string {
  const circle =
    id === awaited ? `${id} waits for itself` : `${id} waits for ${awaited}, which in turn waits for ${id}`;
  return `after: is circular: ${circle}. Remove one of the waits.`;
}

/** In a plan with no tasks, the first line, from 1, that describes work in a form that cannot be built. */
export function unreadableWork(before: Plan, proposal: Plan): number | null {
  const { lines, boxes } = proposal.layout;
  const earlier = new Set(before.layout.lines.map((line) => line.text));
  const boxLines = new Set(boxes.map((box) => box.line));
  const isWork = (line: Line, at: number) => {
    if (line.kind === 'verbatim') return !earlier.has(line.text) && openBoxesIn(lines, at, at + 1).length > 0;
    const content = lineContent(line).replace(/`[^`]*`/g, '');
    return !boxLines.has(at) && (STRAY_BOX.test(content) || (WORK.test(content) && !/\bvralphy\b/.test(line.text)));
  };
  return lines.findIndex(isWork) + 1 || null;
}
