import type { Plan } from '../../documents/plan/parse.ts';
import type { Journal, Limits, RunHeader } from '../../kernel/events.ts';
import type { Meter } from '../../kernel/meter.ts';
import type { Agent } from '../../kernel/ports.ts';
import { Roster } from '../../kernel/roster.ts';
import { systemClock } from '../../system/clock.ts';
import { countTasks } from '../../workflows/task-counts.ts';
import type { Crew, Member } from '../agents/crew.ts';
import { listSpecs } from '../briefing/surroundings.ts';
import type { Setup } from '../setup.ts';
import type { Checking } from './verifier.ts';

export function limitsOf({ settings }: Setup, attempts: number | null): Limits {
  const { budget = null, maxTokens = null, until } = settings;
  return { attempts, usd: budget, tokens: maxTokens, until: until ? nextTime(until) : null };
}

export function rosterOf(
  [first, ...rest]: Crew,
  agentFor: (member: Member) => Agent,
  meter: Meter,
  journal: Journal,
): Roster {
  return new Roster([agentFor(first), ...rest.map(agentFor)], meter, { journal, clock: systemClock });
}

/** The part of a header that all runs with a plan share. */
export function headerOf(setup: Setup, crew: readonly Member[], plan: Plan, { checks, accepted }: Checking) {
  return {
    agents: crew.map(({ label }) => label),
    tasks: countTasks(plan),
    specs: listSpecs(setup.root).length,
    timeoutMs: setup.settings.timeout,
    idleTimeoutMs: setup.settings.idleTimeout,
    checks: checks.current.map(({ name }) => name),
    acceptedFailures: accepted.names,
    push: false,
  } satisfies Partial<RunHeader>;
}

/** When the local clock next shows this time. */
function nextTime({ hour, minute }: { hour: number; minute: number }): number {
  const now = new Date();
  const on = (days: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hour, minute).getTime();
  return on(0) > now.getTime() ? on(0) : on(1);
}
