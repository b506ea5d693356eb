import type { Usage } from '../kernel/agent.ts';
import type { Call } from './engine.ts';

export const UNKNOWN_USAGE: Usage = { costUsd: null, tokens: null };

/** The sum of the amounts that are known, or `null` when none is. */
export function sumKnown(amounts: readonly (number | null | undefined)[]): number | null {
  return amounts.reduce<number | null>((sum, amount) => (typeof amount === 'number' ? (sum ?? 0) + amount : sum), null);
}

export function totalUsage(parts: readonly Usage[]): Usage {
  return { costUsd: sumKnown(parts.map((part) => part.costUsd)), tokens: sumKnown(parts.map((part) => part.tokens)) };
}

/** How much a running total has grown. If it is lower than before, it was not a running total, and counts in full. */
export function usageSince(total: Usage, before: Usage): Usage {
  const grown = (now: number | null, then: number | null) =>
    now !== null && then !== null && now >= then ? now - then : now;
  return { costUsd: grown(total.costUsd, before.costUsd), tokens: grown(total.tokens, before.tokens) };
}

export function exhausts(usage: Usage, { usd, tokens }: Call['remaining']): boolean {
  return (usd !== null && (usage.costUsd ?? 0) >= usd) || (tokens !== null && (usage.tokens ?? 0) >= tokens);
}
