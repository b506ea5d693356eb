import { oneLine } from '../formats/text.ts';

/** The trailers of a task's commit. They are its evidence, and outlast both the journal and the task's line in the plan. */
export const TRAILERS = {
  task: 'Vralphy-Task',
  spec: 'Vralphy-Spec',
  proof: 'Vralphy-Proof',
  reverts: 'Vralphy-Reverts',
} as const;

/** Begins the subject of the commit that parks a task. */
export const PARKS = 'chore: park';

/**
 * The paragraphs of a message that may hold trailers, last first. git's own reader sees only the last, but a squash keeps
 * each commit's in a paragraph of their own, and a hook may write below them. The subject may say anything.
 */
export function bodyOf(message: string): string[] {
  const [, ...body] = message.replace(/^ {4}/gm, '').split(/\n\r?\n/);
  // git merge --squash indents the messages, and puts the newest first.
  return /^commit \w+\nAuthor: /m.test(message) ? body : body.reverse();
}

export function trailersIn(paragraphs: readonly string[], key: string): string[] {
  const lines = paragraphs.join('\n').split('\n');
  const values = lines.filter((line) => line.startsWith(`${key}:`)).map((line) => line.slice(key.length + 1).trim());
  // A hook may have written a ticket's number after the last, which is an id.
  return key === TRAILERS.task || key === TRAILERS.reverts ? values.flatMap((one) => /^\w+/.exec(one) ?? []) : values;
}

/** A message as the hooks left it, with its trailers written again if they did not survive. */
export function withTrailers(message: string, trailers: string): string {
  return trailers.split('\n').every((line) => message.includes(`\n${line}`)) ? message : `${message}\n\n${trailers}`;
}

/**
 * What stands behind a task. `own-check`: its check failed before the work, and passes after it. `passed-before`: its
 * check passed all along, so only the general checks say anything. `general`: it has no check, or that was not tried
 * beforehand. `unchecked`: there was no check of any kind.
 */
export type Proof = 'own-check' | 'passed-before' | 'general' | 'unchecked';

export function trailersFor(
  taskId: string,
  specs: readonly { path: string; criteria: readonly string[] }[],
  proof: Proof,
): string {
  const cited = specs.map(({ path, criteria }) =>
    oneLine(criteria.length > 0 ? `${path}#${criteria.join(',')}` : path),
  );
  return [
    ...cited.map((spec) => `${TRAILERS.spec}: ${spec}`),
    ...(proof === 'general' ? [] : [`${TRAILERS.proof}: ${proof}`]),
    `${TRAILERS.task}: ${taskId}`,
  ].join('\n');
}
