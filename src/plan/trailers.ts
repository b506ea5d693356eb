import { LAYOUT } from '../formats/layout.ts';
import { oneLine } from '../formats/text.ts';

/**
 * The trailers of a task's commit. They are its evidence, and outlast both the journal and the task's line in the
 * plan.
 */
export const TRAILERS = {
  task: 'Vralphy-Task',
  plan: 'Vralphy-Plan',
  spec: 'Vralphy-Spec',
  proof: 'Vralphy-Proof',
  check: 'Vralphy-Check',
  reverts: 'Vralphy-Reverts',
} as const;

/** Also `2.1` and `T031-MIN`, as the tools' lists have them. */
export const TASK_ID = /^\w+(?:\.\d\w*|-[a-z]+(?=\s|$))*/i;

/** How the subject of the commit that parks a task starts. */
export const PARK_SUBJECT = 'chore: park';

/**
 * The paragraphs below a message's subject, last first. git itself reads trailers only from the last one, but a squash
 * keeps each commit's trailers in a paragraph of their own, and a hook may write below them.
 */
export function bodyOf(message: string): string[] {
  const [, ...body] = message.replace(/^ {4}/gm, '').split(/\n\r?\n/);
  // git merge --squash indents the messages, and puts the newest first.
  return /^commit \w+\nAuthor: /m.test(message) ? body : body.reverse();
}

/** For a hook that limits the length of lines. Each but the last ends in a backslash, so that no space is lost or gained. */
export function foldTrailer(trailer: string, width: number): string {
  const most = width - 2;
  const pieces = new RegExp(`.{1,${most}}$|.{${Math.ceil(most / 2)},${most - 1}}[ ,/#](?! )|.{${most}}`, 'gu');
  return (trailer.match(pieces) ?? []).join('\\\n ');
}

function unfolded(text: string): string {
  return text.replace(/\\\r?\n /g, '');
}

export function trailersIn(paragraphs: readonly string[], key: string): string[] {
  const lines = unfolded(paragraphs.join('\n')).split('\n');
  const values = lines.filter((line) => line.startsWith(`${key}:`)).map((line) => line.slice(key.length + 1).trim());
  // A hook may have appended a ticket number to the message's last line, which is the trailer with the id.
  return key === TRAILERS.task || key === TRAILERS.reverts ? values.flatMap((one) => TASK_ID.exec(one) ?? []) : values;
}

/** The plan whose tasks these trailers name. */
export function planNameIn(paragraphs: readonly string[]): string {
  return trailersIn(paragraphs, TRAILERS.plan)[0] ?? LAYOUT.plan;
}

/** An id means something only within its plan, so the trailers of any plan but the usual one start with its name. */
export function withPlanName(planName: string, trailers: string): string {
  return planName === LAYOUT.plan ? trailers : `${TRAILERS.plan}: ${planName}\n${trailers}`;
}

/** A message as the hooks left it, with its trailers written again if they did not survive. */
export function withTrailers(message: string, trailers: string): string {
  const lines = trailers.split('\n');
  // The message may be that of an earlier try, whose work had other evidence.
  const current = message
    .split('\n')
    .filter((line) => !line.startsWith(`${TRAILERS.proof}:`) || lines.some((one) => line.startsWith(one)))
    .join('\n');
  return lines.every((line) => unfolded(current).includes(`\n${line}`)) ? current : `${current}\n\n${trailers}`;
}

/**
 * The evidence for a task. `challenged`: its tests fail without its work. `general`: only the checks stand behind it.
 * `unchecked`: there was no check of any kind. Earlier versions wrote `own-check` and `passed-before`, for a check that
 * failed or passed before the work. Those say no more than `general`.
 */
export type Proof = 'challenged' | 'own-check' | 'passed-before' | 'general' | 'unchecked';

export function trailersFor(
  taskIds: string | readonly string[],
  specs: readonly { path: string; criteria: readonly string[] }[],
  proof: Proof,
  foundChecks: readonly string[] = [],
): string {
  const cited = specs.map(({ path, criteria }) =>
    oneLine(criteria.length > 0 ? `${path}#${criteria.join(',')}` : path),
  );
  return [
    ...cited.map((spec) => `${TRAILERS.spec}: ${spec}`),
    ...(proof === 'general' ? [] : [`${TRAILERS.proof}: ${proof}`]),
    ...foundChecks.map((run) => `${TRAILERS.check}: ${run}`),
    ...[taskIds].flat().map((id) => `${TRAILERS.task}: ${id}`),
  ].join('\n');
}
