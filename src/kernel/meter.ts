import type { AgentResult, Usage } from './agent.ts';
import type { Limits } from './events.ts';
import type { Allowance, Clock } from './ports.ts';
import { RUN_AGAIN, type Stop, stop } from './stop.ts';
import { UsageCap } from './usage-cap.ts';

export const PAST_DEADLINE = stop('deadline', 'The deadline ended the run.', RUN_AGAIN);

/** What a run may still use: attempts, money, tokens, time and a share of a subscription. */
export class Meter {
  readonly limits: Limits;
  /** It is kept here since a run's builders, reviewers and examiners use the same subscriptions. */
  readonly usageCap: UsageCap | null;
  readonly #clock: Clock;
  #attempts = 0;
  readonly #spent = { usd: 0, tokens: 0 };
  readonly #largestCall = { usd: 0, tokens: 0 };
  readonly #shares = new Set<Allowance>();
  /** How many loops are drawing on it. */
  workers = 1;

  constructor(limits: Limits, clock: Clock) {
    this.limits = limits;
    this.usageCap = limits.usage === undefined ? null : new UsageCap(limits.usage);
    this.#clock = clock;
  }

  get outOfAttempts(): boolean {
    return this.limits.attempts !== null && this.#attempts >= this.limits.attempts;
  }

  get deadline(): number | null {
    return this.limits.until;
  }

  useAttempt(): void {
    this.#attempts++;
  }

  refundAttempt(): void {
    this.#attempts--;
  }

  /** Makes a call with its share of what is left, so that calls side by side cannot each spend all of it. */
  async charge(call: (share: Allowance) => Promise<AgentResult>): Promise<AgentResult> {
    const sharers = Math.max(1, this.workers - this.#shares.size);
    const shareOf = (key: 'usd' | 'tokens') => {
      const limit = this.limits[key];
      const promised = [...this.#shares].reduce((sum, share) => sum + (share[key] ?? 0), 0);
      return limit === null ? null : (limit - this.#spent[key] - promised) / sharers;
    };
    const share = { usd: shareOf('usd'), tokens: shareOf('tokens'), until: this.limits.until };
    this.#shares.add(share);
    const result = await call(share).finally(() => this.#shares.delete(share));
    // A call that died before it could report is taken to have cost as much as the largest so far.
    const hasDied = result.failure?.kind === 'crash' || result.failure?.kind === 'hang';
    const used = { usd: result.usage.costUsd, tokens: result.usage.tokens };
    for (const key of ['usd', 'tokens'] as const) {
      this.#spent[key] += used[key] ?? (hasDied ? this.#largestCall[key] : 0);
      this.#largestCall[key] = Math.max(this.#largestCall[key], used[key] ?? 0);
    }
    return result;
  }

  /** Whether a limit would go unenforced because this report lacks its figure. */
  cannotEnforceWith(usage: Usage): boolean {
    const { usd, tokens } = this.limits;
    return (usd !== null && usage.costUsd === null) || (tokens !== null && usage.tokens === null);
  }

  /** The limit that forbids another engine call, if any. */
  limitReached(): Stop | null {
    const { usd, tokens, until } = this.limits;
    if (until !== null && this.#clock.now() >= until) return PAST_DEADLINE;
    return this.#spent.usd >= (usd ?? Infinity) || this.#spent.tokens >= (tokens ?? Infinity)
      ? this.budgetStop()
      : null;
  }

  budgetStop(): Stop {
    const { usd, tokens } = this.limits;
    const budgets = [usd !== null && `$${usd}`, tokens !== null && `${tokens} tokens`].filter(Boolean);
    return stop('budget', `The budget of ${budgets.join(' or ')} is used up.`, RUN_AGAIN);
  }
}
