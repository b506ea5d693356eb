// An id says nothing once the plan has been replaced or renumbered, so earlier work finds its task by what the task says.
// A wrong match lands work under another task's title, and a missed one only costs an attempt, so doubt means no match.

import { nearest } from '../formats/nearest.ts';
import { stemsIn } from '../formats/relevance.ts';
import type { Task } from './parse.ts';

/** What a task said when it was worked on. It is stored in the checkpoint. A journal has only the title. */
export interface TaskIdentity {
  title: string;
  checks?: readonly string[];
  criteria?: readonly string[];
}

const FILLER = new Set(
  stemsIn('a an the and to of for in on with as by its it new add create implement write build make support'),
);
/** One such word turns a task into another about the same thing. */
const CHANGES_THE_TASK = new Set(stemsIn('remove delete drop revert disable test document not no'));

export function identityOf({ title, checks, specs }: Task): TaskIdentity {
  return { title, checks, criteria: specs.flatMap(({ path, criteria }) => criteria.map((id) => `${path}#${id}`)) };
}

/** The task that an earlier one has become, among these. It may have been reworded, renumbered or both. */
export function findSameTask<Found extends Task>(
  earlier: TaskIdentity & { id: string },
  tasks: readonly Found[],
): Found | undefined {
  const titleOf = ({ title }: TaskIdentity) => stemsIn(title).join(' ') || title;
  const equal = tasks.filter((task) => titleOf(task) === titleOf(earlier));
  const alike = equal.length > 0 ? equal : tasks.filter((task) => isReworded(earlier, identityOf(task)));
  return alike.find(({ id }) => id === earlier.id) ?? (alike.length === 1 ? alike[0] : undefined);
}

function isReworded(before: TaskIdentity, now: TaskIdentity): boolean {
  const [old = [], current = []] = [before, now].map(({ title }) =>
    [...new Set(stemsIn(title))].filter((word) => !FILLER.has(word)),
  );
  const missingFrom = (words: string[], others: string[]) =>
    others.filter((word) => !words.includes(word) && !isMisspelt(word, words));
  const [dropped, added] = [missingFrom(current, old), missingFrom(old, current)];
  if ([...dropped, ...added].some((word) => CHANGES_THE_TASK.has(word))) return false;
  const shared = old.length - dropped.length;
  if (shared === 0) return false;
  // Words that were only added or only dropped leave the task as it was. A word in place of another may not.
  const isExtended = Math.min(dropped.length, added.length) === 0 && (shared > 1 || dropped.length + added.length < 3);
  return isExtended || hasSameEvidence(before, now);
}

/** A check such as `npm test` fits any task, so only one that names a file counts. */
function hasSameEvidence(before: TaskIdentity, now: TaskIdentity): boolean {
  const evidenceOf = ({ checks = [], criteria = [] }: TaskIdentity) =>
    [...checks.filter((check) => /\w[./]\w/.test(check)), ...criteria].join('\n');
  return evidenceOf(before) !== '' && evidenceOf(before) === evidenceOf(now);
}

/** Words such as `import` and `export` are two edits apart, so only a longer word with the same start is a typo. */
function isMisspelt(word: string, words: readonly string[]): boolean {
  const similar = words.filter((other) => other.slice(0, 3) === word.slice(0, 3) && !/\d/.test(other + word));
  return word.length > 6 && nearest(word, similar) !== undefined;
}
