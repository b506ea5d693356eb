import type { Stop } from '../kernel/stop.ts';

/** Runs the loops at once. A failure that would meet them all ends them all; else the last to end with a stop says how. */
export async function sideBySide(
  loops: readonly ((signal: AbortSignal) => Promise<Stop | null>)[],
  signal: AbortSignal,
): Promise<Stop> {
  const halt = new AbortController();
  const either = AbortSignal.any([signal, halt.signal]);
  const endings: Stop[] = [];
  const errors: unknown[] = [];
  await Promise.all(
    loops.map(async (loop) => {
      try {
        const ending = await loop(either);
        if (ending) endings.unshift(ending);
        if (ending?.reason === 'engine-failed') halt.abort();
      } catch (error) {
        errors.push(error);
        halt.abort();
      }
    }),
  );
  const ending = endings.findLast(({ reason }) => reason === 'engine-failed') ?? endings[0];
  if (errors.length > 0 || !ending) throw errors[0];
  return ending;
}
