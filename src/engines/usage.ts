import type { Usage } from '../kernel/agent.ts';
import type { Call } from './engine.ts';

/** The sum of the amounts that are known, or `null` when none is. */
export function sumKnown(amounts: readonly (number | null | undefined)[]): number | null {
  return amounts.reduce<number | null>((sum, amount) => (typeof amount === 'number' ? (sum ?? 0) + amount : sum), null);
}

export function totalUsage(parts: readonly Usage[]): Usage {
  return { costUsd: sumKnown(parts.map((part) => part.costUsd)), tokens: sumKnown(parts.map((part) => part.tokens)) };
}

export function usesUp(usage: Usage, { usd, tokens }: Call['remaining']): boolean {
  return (usd !== null && (usage.costUsd ?? 0) >= usd) || (tokens !== null && (usage.tokens ?? 0) >= tokens);
}
