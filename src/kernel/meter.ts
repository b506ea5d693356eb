import type { Usage } from './agent.ts';
import type { Limits } from './events.ts';
import type { Clock } from './ports.ts';
import { type Stop, stop } from './stop.ts';

export const PAST_DEADLINE = stop('deadline', 'The deadline ended the run.', 'Run the same command again to go on.');

/** What a run may still use: attempts, money, tokens and time. */
export class Meter {
  readonly #limits: Limits;
  readonly #clock: Clock;
  #attempts = 0;
  #usd = 0;
  #tokens = 0;

  constructor(limits: Limits, clock: Clock) {
    this.#limits = limits;
    this.#clock = clock;
  }

  get outOfAttempts(): boolean {
    return this.#limits.attempts !== null && this.#attempts >= this.#limits.attempts;
  }

  get remaining(): Omit<Limits, 'attempts'> {
    const { usd, tokens, until } = this.#limits;
    return {
      usd: usd === null ? null : usd - this.#usd,
      tokens: tokens === null ? null : tokens - this.#tokens,
      until,
    };
  }

  useAttempt(): void {
    this.#attempts++;
  }

  refundAttempt(): void {
    this.#attempts--;
  }

  spend(usage: Usage): void {
    this.#usd += usage.costUsd ?? 0;
    this.#tokens += usage.tokens ?? 0;
  }

  /** Whether a limit would go unenforced because this report lacks its figure. */
  isBlindTo(usage: Usage): boolean {
    const { usd, tokens } = this.#limits;
    return (usd !== null && usage.costUsd === null) || (tokens !== null && usage.tokens === null);
  }

  /** The limit that forbids another engine call, if any. */
  limitReached(): Stop | null {
    const { usd, tokens, until } = this.remaining;
    if (until !== null && this.#clock.now() >= until) return PAST_DEADLINE;
    return (usd !== null && usd <= 0) || (tokens !== null && tokens <= 0) ? this.budgetStop() : null;
  }

  budgetStop(): Stop {
    const { usd, tokens } = this.#limits;
    const budgets = [usd !== null && `$${usd}`, tokens !== null && `${tokens} tokens`].filter(Boolean);
    return stop('budget', `The budget of ${budgets.join(' or ')} is used up.`, 'Run the same command again to go on.');
  }
}
