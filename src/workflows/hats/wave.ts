import type { Emitted } from '../../documents/hats/emitted.ts';
import type { Hat } from '../../documents/hats/model.ts';
import { gist } from '../../documents/wording.ts';
import type { Workflow } from '../../kernel/ports.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import type { Post } from './board.ts';
import type { HatsPorts } from './ports.ts';
import { turnStep } from './turn-step.ts';

/** How a worker's loop ends when no payload is left for it. */
export const DRAINED = stop('finished', 'The wave has no more work.');

export interface WaveResult {
  /** The payloads whose workers ended, and in their order what those emitted and why some gave nothing. */
  ended: Post[];
  events: Emitted[];
  failures: string[];
  /** Why the others did not run. */
  stop: Stop | null;
}

/** Runs one call for each payload, as many at once as the hat allows. */
export async function runWave(
  hat: Hat,
  posts: readonly Post[],
  ports: HatsPorts,
  run: { number: () => number; outOfAttempts: Workflow['outOfAttempts'] },
): Promise<WaveResult> {
  const waiting = posts.map((post, index) =>
    Object.assign(post, { place: post.place ?? { index, total: posts.length } }),
  );
  const results = new Map<Post, Emitted[] | string>();

  const workerOf = (worker: number): Workflow => {
    // It stays with this worker until its turn closes, since the kernel may ask for the same step again.
    let post: (typeof waiting)[number] | undefined;
    return {
      outOfAttempts: run.outOfAttempts,
      async next() {
        post ??= waiting.shift();
        const mine = post;
        if (!mine) return DRAINED;
        const wave = { id: mine.wave ?? '', ...mine.place };
        let result: Emitted[] | string = [];
        const hear = async (events: Emitted[], said: string) => {
          result = events.length > 0 ? events : `it emitted nothing, and said: ${said}`;
          return null;
        };
        const close = (crash: string | null) => {
          results.set(mine, crash ?? result);
          post = undefined;
        };
        return turnStep({ hat, posts: [mine], wave }, ports, { number: run.number, hear, close }, worker);
      },
    };
  };

  const width = Math.min(hat.concurrency, posts.length);
  const workers = Array.from({ length: width }, (_, index) => workerOf(index + 1));
  const ending = await ports.sideBySide(workers);
  const ended = posts.filter((post) => results.has(post));
  return {
    ended,
    // A worker cannot start a wave of its own.
    events: ended.flatMap((post) => {
      const result = results.get(post);
      return Array.isArray(result) ? result.map(({ topic, payload }) => ({ topic, payload })) : [];
    }),
    failures: ended.flatMap((post) => {
      const result = results.get(post);
      return typeof result === 'string'
        ? `The ${hat.id} for "${gist(post.payload, 200)}" gave no result: ${result}`
        : [];
    }),
    stop: ended.length < posts.length ? ending : null,
  };
}
