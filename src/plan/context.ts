// What a plan says around a task: the text under the headings above it, and the criteria that stand beside it.

import { readKey } from './fields.ts';
import { lineContent } from './lines.ts';
import { boxIndexFrom, type Plan, type Task } from './parse.ts';
import { readSpecs, type SpecReference } from './references.ts';
import { textsOf } from './rewrite.ts';

export interface TaskContext {
  /** Empty where the headings have nothing under them but tasks. */
  text: string;
  /** The specs that such a text names. */
  specs: SpecReference[];
  /** The task is a heading with no box of its own. */
  isTickedBySteps: boolean;
}

/** A long introduction must not crowd out what is nearer to the task. */
const MOST_LINES_EACH = 20;

export function contextOf(plan: Plan, task: Task): TaskContext {
  const { lines, boxes } = plan.layout;
  const at = task.line - 1;
  const headings = headingsAbove(plan, at);
  const introductions = headings.map((heading) => introductionOf(plan, heading));
  const criteria = headings.map((heading) => criteriaUnder(plan, heading)).findLast((found) => found.length > 0) ?? [];
  const prose = introductions.flat().flatMap((line) => lines[line] ?? []);
  const parts = headings.flatMap((heading, depth) => [heading, ...(introductions[depth] ?? [])]);
  const isEmpty =
    prose.length + criteria.length === 0 && headings.filter((line) => lines[line]?.level !== 1).length < 2;
  return {
    text: isEmpty ? '' : [...parts.map((line) => lines[line]?.text), ...criteria].join('\n'),
    specs: prose.flatMap((line) => {
      const key = readKey(lineContent(line));
      return key?.name === 'spec' ? readSpecs(key.value) : [];
    }),
    isTickedBySteps: boxes[boxIndexFrom(plan, at)]?.isImplied === true,
  };
}

/** Their lines, outermost first. */
function headingsAbove({ layout: { lines } }: Plan, at: number): number[] {
  const found: number[] = [];
  let level = lines[at]?.kind === 'heading' ? lines[at].level : Infinity;
  for (let above = at - 1; above >= 0 && level > 1; above--) {
    const line = lines[above];
    if (line?.kind !== 'heading' || line.level >= level) continue;
    found.unshift(above);
    level = line.level;
  }
  return found;
}

/** The lines between a heading and the first box or heading below it. */
function introductionOf(plan: Plan, heading: number): number[] {
  const { lines, boxes } = plan.layout;
  const end = boxes[boxIndexFrom(plan, heading + 1)]?.line ?? lines.length;
  const found: number[] = [];
  for (let at = heading + 1; at < end && lines[at]?.kind !== 'heading' && found.length < MOST_LINES_EACH; at++) {
    const { kind, opens } = lines[at] ?? {};
    if (opens?.kind === 'comment') at += opens.length - 1;
    else if (kind !== 'blank' && kind !== 'rule') found.push(at);
  }
  return found;
}

/** The criteria of a whole document are no single task's, and neither are those that another task has. */
function criteriaUnder(plan: Plan, heading: number): string[] {
  const { lines, boxes } = plan.layout;
  const level = lines[heading]?.level ?? 1;
  if (level === 1) return [];
  const next = lines.findIndex((line, at) => at > heading && line.kind === 'heading' && line.level <= level);
  const found = boxes
    .slice(boxIndexFrom(plan, heading), next < 0 ? undefined : boxIndexFrom(plan, next))
    .filter(({ aside, owner }) => aside?.kind === 'criteria' && owner === null)
    .slice(0, MOST_LINES_EACH);
  if (found.length === 0) return [];
  return [`${found[0]?.aside?.reason} (to meet, not to tick):`, ...found.flatMap((box) => textsOf(plan, box))];
}
