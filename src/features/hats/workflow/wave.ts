import { gist } from '../../../formats/wording.ts';
import type { EnginePool } from '../../../kernel/engine-pool.ts';
import type { Workflow } from '../../../kernel/ports.ts';
import { runTogether } from '../../../kernel/run-together.ts';
import { type Stop, stop } from '../../../kernel/stop.ts';
import type { Run } from '../../../run/run.ts';
import type { Hat } from '../collection/model.ts';
import type { HatEvent } from '../events.ts';
import type { QueuedEvent } from './event-queue.ts';
import type { Turns } from './turns.ts';

/** How a worker's loop ends when no event is left for it. */
const NO_MORE_WORK = stop('finished', 'The wave has no more work.');

/** Makes one call for each event that has no result yet, as many at once as the hat allows. Returns what cut it off. */
export async function runWave(
  hat: Hat,
  events: readonly QueuedEvent[],
  { run, turns, pool }: { run: Run; turns: Turns; pool: EnginePool },
): Promise<Stop | null> {
  const waiting = events.filter(({ result }) => result === undefined);
  if (waiting.length === 0) return null;

  const workflowOf = (worker: number): Workflow => {
    let current: QueuedEvent | undefined;
    return {
      async next() {
        // A worker keeps its event until that has a result, since the kernel may ask for the same step again.
        if (!current || current.result !== undefined) current = waiting.shift();
        const event = current;
        if (!event) return NO_MORE_WORK;
        const wave = { id: event.wave ?? '', index: events.indexOf(event), total: events.length };
        const setResult = (result: QueuedEvent['result']) => {
          event.result = result;
        };
        const evaluate = async (emitted: HatEvent[], said: string) => ({
          refusal: null,
          apply: () => setResult(emitted.length > 0 ? emitted : `it emitted nothing, and said: ${said}`),
        });
        return turns.step({ hat, events: [event], wave }, { evaluate, crashed: setResult }, worker);
      },
    };
  };

  let firstStop: Stop | undefined;
  const loops = waiting.slice(0, hat.concurrency).map((_, index) => async (signal: AbortSignal) => {
    const ending = await run.loop(workflowOf(index + 1), pool, index + 1, signal);
    pool.meter.workers--;
    if (ending !== NO_MORE_WORK) firstStop ??= ending;
    return ending;
  });
  // The meter divides what is left of the budget among the workers that are still running.
  pool.meter.workers = loops.length;
  const ending = await runTogether(loops, run.setup.signal);
  return events.some(({ result }) => result === undefined) ? (firstStop ?? ending) : null;
}

/** What the workers emitted, in the order of their events. Wave ids are dropped, as a worker cannot start a wave. */
export function waveResults(events: readonly QueuedEvent[]): HatEvent[] {
  return events
    .flatMap(({ result }) => (Array.isArray(result) ? result : []))
    .map(({ topic, payload }) => ({ topic, payload }));
}

export function waveFailures(hat: Hat, events: readonly QueuedEvent[]): string[] {
  return events.flatMap(({ payload, result }) =>
    typeof result === 'string' ? `The ${hat.id} for "${gist(payload, 200)}" gave no result: ${result}` : [],
  );
}
