import type { Usage } from '../kernel/agent.ts';
import type { Decoder } from './decoder.ts';
import type { Call, Engine } from './engine.ts';
import { totalUsage, UNKNOWN_USAGE, usageSince } from './usage.ts';

/** What a call has spent: the usage in its events, and that of subagents which the events leave out. */
export class CallUsage {
  readonly #fetch: (id: string) => Promise<Usage> | undefined;
  readonly #decoder: Decoder;
  readonly #onChange: (usage: Usage) => void;
  readonly #subagents = new Map<string, Usage>();
  readonly #earlier: Usage | undefined;
  #queue = Promise.resolve();
  #last = UNKNOWN_USAGE;

  constructor(engine: Engine, call: Call, decoder: Decoder, signal: AbortSignal, onChange: (usage: Usage) => void) {
    this.#fetch = (id) => engine.subagentUsage?.(id, call, signal);
    this.#earlier = call.resume?.spent;
    this.#decoder = decoder;
    this.#onChange = onChange;
  }

  read(): Usage {
    const { usage: reported, usageIsCumulative } = this.#decoder;
    const own = this.#earlier && usageIsCumulative ? usageSince(reported, this.#earlier) : reported;
    const usage = totalUsage([own, ...this.#subagents.values()]);
    if (usage.costUsd !== this.#last.costUsd || usage.tokens !== this.#last.tokens) this.#onChange(usage);
    this.#last = usage;
    return usage;
  }

  /** The running total that the engine will count on from, if the session is resumed. */
  sessionTotal(): Usage {
    const { usage, usageIsCumulative } = this.#decoder;
    return usageIsCumulative ? usage : (this.#earlier ?? UNKNOWN_USAGE);
  }

  /** Fetches run one at a time, since each starts a whole engine process. */
  fetchSubagent(id: string): Promise<void> {
    this.#queue = this.#queue.then(async () => {
      const usage = await this.#fetch(id);
      if (usage) this.#subagents.set(id, usage);
    });
    return this.#queue;
  }

  /** The final usage, including subagents that were stopped before they had finished. */
  async settle(): Promise<Usage> {
    await this.#queue;
    for (const id of this.#decoder.subagents) {
      if (!this.#subagents.has(id)) await this.fetchSubagent(id);
    }
    return this.read();
  }
}
