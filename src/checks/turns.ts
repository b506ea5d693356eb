// When each of a run's checks may start, and what else was at work while it ran.

import { systemClock } from '../system/clock.ts';

/** What was at work at any time during one run of a check. */
export interface Company {
  /** The commands of other checks. */
  checks: Set<string>;
  hasAgent: boolean;
}

export interface Turn {
  command: string;
  /** It waits for any other such check. It is a function, since that may be learned while it waits. */
  isExclusive(): boolean;
  /** No other check of any kind runs beside it. */
  isAlone?: boolean;
  signal: AbortSignal;
}

export class CheckTurns {
  readonly #running = new Map<Turn, Company>();
  /** In the order in which they came, each with what starts it. */
  readonly #waiting = new Map<Turn, (company: Company) => void>();
  #agents = 0;
  #agentsEnded = new AbortController();

  /** An aborted turn starts at once, so `run` has to heed the signal. */
  async take<Result>(turn: Turn, run: (company: Company) => Promise<Result>): Promise<Result> {
    const admit = () => this.#admit();
    turn.signal.addEventListener('abort', admit);
    const company = await new Promise<Company>((start) => {
      this.#waiting.set(turn, start);
      admit();
    });
    turn.signal.removeEventListener('abort', admit);
    try {
      return await run(company);
    } finally {
      this.#running.delete(turn);
      admit();
    }
  }

  /** An agent may run the checks too, and cannot be made to take turns. */
  async whileAgentWorks<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#agents++ === 0) this.#agentsEnded = new AbortController();
    for (const company of this.#running.values()) company.hasAgent = true;
    try {
      return await work();
    } finally {
      if (--this.#agents === 0) this.#agentsEnded.abort();
    }
  }

  /** Waits for this long, or until no agent is at work. */
  async waitForAgents(mostMs: number, signal: AbortSignal): Promise<void> {
    if (this.#agents === 0) return;
    await systemClock.sleepUntil(systemClock.now() + mostMs, AbortSignal.any([signal, this.#agentsEnded.signal]));
  }

  #admit(): void {
    // Nothing overtakes a check that is to run alone, or it might wait for ever.
    let isHeldUp = false;
    for (const [turn, start] of this.#waiting) {
      if (turn.signal.aborted || (!isHeldUp && this.#hasRoomFor(turn))) {
        this.#waiting.delete(turn);
        start(this.#enter(turn));
      } else isHeldUp ||= turn.isAlone === true;
    }
  }

  #hasRoomFor(turn: Turn): boolean {
    const clashes = (other: Turn) => turn.isAlone || other.isAlone || (turn.isExclusive() && other.isExclusive());
    return ![...this.#running.keys()].some(clashes);
  }

  #enter(turn: Turn): Company {
    const company = { checks: new Set<string>(), hasAgent: this.#agents > 0 };
    if (turn.signal.aborted) return company;
    for (const [other, theirs] of this.#running) {
      theirs.checks.add(turn.command);
      company.checks.add(other.command);
    }
    this.#running.set(turn, company);
    return company;
  }
}
