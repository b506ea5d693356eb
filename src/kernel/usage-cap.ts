import type { UsageWindow } from './agent.ts';

/** `--max-usage`: keeps calls away from an engine whose subscription has reached the share that the user allows. */
export class UsageCap {
  /** From 0 to 1. */
  readonly share: number;
  readonly #windowsByEngine = new Map<string, UsageWindow[]>();
  readonly #silentEngines = new Set<string>();

  constructor(share: number) {
    this.share = share;
  }

  /** Calls side by side end in any order, so a window that is at the cap stays there until its reset. */
  record(engine: string, windows: readonly UsageWindow[], now: number): void {
    const known = [...(this.#windowsByEngine.get(engine) ?? []), ...windows];
    this.#windowsByEngine.set(
      engine,
      known.filter(({ used, resetsAt }) => used >= this.share && resetsAt > now),
    );
  }

  /** Of the engine's windows that have reached the cap, the one that resets last. */
  reachedBy(engine: string): UsageWindow | undefined {
    return this.#windowsByEngine.get(engine)?.toSorted((a, b) => b.resetsAt - a.resetsAt)[0];
  }

  /** True only once for each engine that has never reported a window. */
  isNewlySilent(engine: string): boolean {
    if (this.#windowsByEngine.has(engine) || this.#silentEngines.has(engine)) return false;
    this.#silentEngines.add(engine);
    return true;
  }
}

/** `0.8` is `80%`. */
export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
