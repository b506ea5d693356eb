// The tasks that failing scenarios and broken checks become.

import { basename } from 'node:path';
import { groupBy } from '../../formats/group-by.ts';
import { gist, listed } from '../../formats/wording.ts';
import type { NewTask } from '../../plan/edit.ts';
import type { Task } from '../../plan/parse.ts';

const FROM_EXAM = 'Fix what the exam found';
const FROM_CHECK = 'Fix what broke the check of';

/** A scenario, or a finished task's check, that has failed twice on the tip. */
export interface Failing {
  command: string;
  summary: string;
  output: string;
  /** For a scenario: its spec. */
  spec: string | null;
  /** A scenario's criteria, or the tasks that have the check. */
  names: string[];
}

export function isRepair({ title }: Pick<Task, 'title'>): boolean {
  return title.startsWith(FROM_EXAM) || title.startsWith(FROM_CHECK);
}

/** The spec whose scenarios are this task's checks, or `null` if it is any other task. */
export function examinedSpecOf({ title, specs }: Pick<Task, 'title' | 'specs'>): string | null {
  return title.startsWith(FROM_EXAM) ? (specs[0]?.path ?? null) : null;
}

/** Failures that print the same are taken to have one cause, and make one task. */
export function repairsFor(failing: readonly Failing[]): Omit<NewTask, 'id'>[] {
  return [...groupBy(failing, causeOf).values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const { spec, summary } = first;
    const names = [...new Set(group.flatMap((one) => one.names))];
    const task = { check: group.map(({ command }) => command), notes: [`It fails with: ${gist(summary, 300)}`] };
    if (spec === null) return { ...task, title: `${FROM_CHECK} ${listed(names, 5)}` };
    const title = `${FROM_EXAM} in ${basename(spec)}${names.length > 0 ? `: ${listed(names, 5)}` : ''}`;
    return { ...task, title, spec: [spec, names.join(', ')].filter(Boolean).join('#') };
  });
}

/** An assertion's first line is often the same for every fault, so the whole output has to match, but for where it failed. */
function causeOf({ spec, command, output }: Failing): string {
  const words = output
    .split('\n')
    .filter((line) => !/^\s*(?:at |File "|Screenshot: )|\.vralphy\/exams\//.test(line))
    .join('\n')
    .replace(/^\S+\.\w+:\d+: |(?<=\/)\d+\b|:\d{4,5}\b|\bAC\d+\b|\/tmp\S+|\d+(?:\.\d+)? ?m?s\b/gim, '')
    .trim();
  return JSON.stringify([spec, words || command]);
}
