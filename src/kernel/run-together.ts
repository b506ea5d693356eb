import type { Stop } from './stop.ts';

/** Runs the loops at the same time. An error or an engine failure in one ends them all. Otherwise the last stop is the result. */
export async function runTogether(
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
