import type { Collection, Hat } from './model.ts';

/** The topics that vralphy itself sends or acts on. */
export const TOPICS = {
  start: 'task.start',
  resume: 'task.resume',
  checksFailed: 'checks.failed',
  workerFailed: 'wave.worker.failed',
  question: 'human.interact',
  answer: 'human.response',
  noAnswer: 'human.timeout',
  progress: 'human.progress',
} as const;

/** The topics that need passing checks by default, each with the topic that is sent instead when a check fails. */
export const FAILURE_TOPICS = new Map([
  ['build.done', 'build.blocked'],
  ['review.done', 'review.blocked'],
  ['verify.passed', 'verify.failed'],
]);

export const TOPIC_SHAPE = /^[^\s\p{Cc}*]{1,200}$/u;

/** `*` stands for one dotted part, or for any topic when it is alone. */
export function matches(pattern: string, topic: string): boolean {
  if (pattern === '*') return true;
  const [wanted, parts] = [pattern.split('.'), topic.split('.')];
  return wanted.length === parts.length && wanted.every((part, index) => part === '*' || part === parts[index]);
}

/** The hat whose trigger fits a topic most closely. Of two that fit equally, it is the first. */
export function hatFor(hats: readonly Hat[], topic: string): Hat | null {
  const fits = hats.flatMap((hat) =>
    hat.triggers
      .filter((pattern) => matches(pattern, topic))
      .map((pattern) => ({ hat, wildcards: wildcardsIn(pattern) })),
  );
  return fits.sort((one, other) => one.wildcards - other.wildcards)[0]?.hat ?? null;
}

function wildcardsIn(pattern: string): number {
  return pattern === '*' ? Number.MAX_SAFE_INTEGER : pattern.split('*').length;
}

/** The role of the coordinator, the agent that gets the events that no hat takes. A run with no hats has only that. */
export const COORDINATOR = 'run';

/** Where a topic leads: to a hat, to the end of the run, or to the coordinator. */
export type Destination = Hat | 'complete' | 'cancel' | 'coordinator';

export function destinationOf({ hats, completion, cancellation }: Collection, topic: string): Destination {
  if (topic === completion) return 'complete';
  if (topic === cancellation) return 'cancel';
  return hatFor(hats, topic) ?? 'coordinator';
}

export function firstHat({ hats, start, startingHat }: Collection): Hat | null {
  return hats.find(({ id }) => id === startingHat) ?? hatFor(hats, start);
}

export function topicsOf({ publishes, defaultTopic }: Hat): string[] {
  return defaultTopic === null || publishes.includes(defaultTopic) ? publishes : [...publishes, defaultTopic];
}

export function mayEmit(hat: Hat, topic: string): boolean {
  return topicsOf(hat).some((pattern) => matches(pattern, topic));
}

/** The hat that gets the results of this one's waves. */
export function aggregatorOf(hat: Hat, hats: readonly Hat[]): Hat | null {
  const receivers = topicsOf(hat).flatMap((topic) => hatFor(hats, topic) ?? []);
  return receivers.find(({ aggregate }) => aggregate) ?? receivers[0] ?? null;
}
