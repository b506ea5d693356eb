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

/** Claims that are checked unless the file lists others, and what each becomes when a check fails. */
export const REFUSALS = new Map([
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
export function hatFor<Hat extends { triggers: readonly string[] }>(hats: readonly Hat[], topic: string): Hat | null {
  const fits = hats.flatMap((hat) =>
    hat.triggers.filter((pattern) => matches(pattern, topic)).map((pattern) => ({ hat, slack: slackOf(pattern) })),
  );
  return fits.sort((one, other) => one.slack - other.slack)[0]?.hat ?? null;
}

function slackOf(pattern: string): number {
  return pattern === '*' ? Number.MAX_SAFE_INTEGER : pattern.split('*').length;
}
