import { gist } from '../../../formats/wording.ts';
import type { Workflow } from '../../../kernel/ports.ts';
import { type Stop, stop } from '../../../kernel/stop.ts';
import type { Emitted } from '../collection/events.ts';
import type { Hat } from '../collection/model.ts';
import type { Post } from './event-queue.ts';
import type { HatsPorts } from './ports.ts';
import { turnStep } from './turn-step.ts';

/** How a worker's loop ends when no payload is left for it. */
export const DRAINED = stop('finished', 'The wave has no more work.');

/** Runs one call for each payload that has no result yet, as many at once as the hat allows. Returns what cut it off. */
export async function runWave(
  hat: Hat,
  posts: readonly Post[],
  ports: HatsPorts,
  number: () => number,
): Promise<Stop | null> {
  const waiting = posts.filter(({ result }) => result === undefined);

  const workerOf = (worker: number): Workflow => {
    // It stays with this worker until its turn closes, since the kernel may ask for the same step again.
    let post: Post | undefined;
    return {
      async next() {
        post ??= waiting.shift();
        const mine = post;
        if (!mine) return DRAINED;
        const wave = { id: mine.wave ?? '', index: posts.indexOf(mine), total: posts.length };
        let result: Post['result'];
        const hear = async (events: Emitted[], said: string) => {
          result = events.length > 0 ? events : `it emitted nothing, and said: ${said}`;
          return null;
        };
        const close = (crash: string | null) => {
          mine.result = crash ?? result;
          post = undefined;
        };
        return turnStep({ hat, posts: [mine], wave }, ports, { number, hear, close }, worker);
      },
    };
  };

  const workers = waiting.slice(0, hat.concurrency).map((_, index) => workerOf(index + 1));
  const ending = workers.length > 0 ? await ports.runTogether(workers) : null;
  return posts.some(({ result }) => result === undefined) ? ending : null;
}

/** In the order of the payloads. A worker cannot start a wave of its own. */
export function eventsOf(posts: readonly Post[]): Emitted[] {
  return posts
    .flatMap(({ result }) => (Array.isArray(result) ? result : []))
    .map(({ topic, payload }) => ({ topic, payload }));
}

export function failuresOf(hat: Hat, posts: readonly Post[]): string[] {
  return posts.flatMap(({ payload, result }) =>
    typeof result === 'string' ? `The ${hat.id} for "${gist(payload, 200)}" gave no result: ${result}` : [],
  );
}
