// What builders have written under their tasks, besides a claim.

import { oneLine } from '../formats/text.ts';
import type { Doubt } from '../kernel/events.ts';
import { withTick } from './head.ts';
import { lineContent } from './lines.ts';
import { isNamed } from './order.ts';
import { boxesUnder, isTask, type Plan } from './parse.ts';

/** The doubts that the user has not settled. */
export function doubtsIn({ tasks }: Plan): Doubt[] {
  return tasks.filter(isNamed).flatMap(({ id, title, doubts }) => doubts.map((text) => ({ id, title, text })));
}

/** A task's lines that are no fields, with each item or paragraph joined into one note. Its steps count as notes. */
export function notesOf(plan: Plan, id: string): string[] {
  const { lines, boxes } = plan.layout;
  const task = boxes.find((box) => isTask(box) && box.id === id);
  if (!task) return [];
  const inner = boxesUnder(plan, task);
  const others = [...task.fields, ...inner.filter(isTask)];
  const notes: string[] = [];
  let isWrapped = false;
  for (const [offset, line] of lines.slice(task.line + 1, task.end).entries()) {
    const at = task.line + 1 + offset;
    const isNote = line.kind !== 'blank' && !others.some((other) => at >= other.line && at < other.end);
    // A step that is ticked is still the same step.
    const text = inner.some((step) => step.line === at) ? withTick(lineContent(line), false) : lineContent(line);
    if (isNote) notes.push(oneLine(isWrapped && line.kind !== 'item' ? `${notes.pop()} ${text}` : text));
    isWrapped = isNote;
  }
  return notes.filter(Boolean);
}
