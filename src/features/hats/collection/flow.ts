import type { Collection, Hat } from './model.ts';
import { hatFor, matches } from './topics.ts';

/** The coordinator's role: it is what a run with no hats consists of. */
export const COORDINATOR = 'run';

/** Where a topic leads: to a hat, to the end of the run, or to the coordinator, which takes what no hat does. */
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
export function gathererOf(hat: Hat, hats: readonly Hat[]): Hat | null {
  const takers = topicsOf(hat).flatMap((topic) => hatFor(hats, topic) ?? []);
  return takers.find(({ aggregate }) => aggregate) ?? takers[0] ?? null;
}
