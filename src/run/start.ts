import type { Setup } from '../config/setup.ts';
import { listSpecs } from '../config/specs.ts';
import { EnginePool } from '../kernel/engine-pool.ts';
import type { Limits } from '../kernel/events.ts';
import type { Agent } from '../kernel/ports.ts';
import { type Stop, stop } from '../kernel/stop.ts';
import type { Plan } from '../plan/parse.ts';
import { countTasks } from '../plan/task-counts.ts';
import { systemClock } from '../system/clock.ts';
import type { Checking } from '../workspace/checks.ts';
import type { EngineList, ResolvedEngine } from './agents/engines.ts';
import type { Opening, Run } from './run.ts';

/** How a dry run ends: with what a real one would do. */
export function describeOnly({ view }: Setup, text: string): Stop {
  view.say('result', text);
  return stop('finished', 'Nothing was changed.');
}

export function limitsOf({ settings }: Setup, attempts: number | null): Limits {
  const { budget = null, maxTokens = null, until } = settings;
  return { attempts, usd: budget, tokens: maxTokens, until: until ? nextTime(until) : null };
}

/** What a workflow must say of its run, and may say. The rest of the header follows from that. */
type Terms = Pick<Opening, 'workflow' | 'branch' | 'limits' | 'sandbox'> &
  Partial<Opening> & { engines: readonly ResolvedEngine[]; checking: Checking; plan?: Plan };

export function openingOf({ root, settings }: Setup, { engines, checking, plan, ...own }: Terms): Opening {
  return {
    agents: engines.map(({ label }) => label),
    tasks: countTasks(plan ?? { tasks: [] }),
    specs: plan ? listSpecs(root).length : 0,
    timeoutMs: settings.timeout,
    idleTimeoutMs: settings.idleTimeout,
    checks: checking.checks.current.map(({ name }) => name),
    acceptedFailures: checking.accepted.names,
    push: false,
    ...own,
  };
}

export function enginePoolOf(
  [first, ...rest]: EngineList,
  agentFor: (resolved: ResolvedEngine) => Agent,
  run: Run,
): EnginePool {
  return new EnginePool([agentFor(first), ...rest.map(agentFor)], run.meter, { journal: run, clock: systemClock });
}

/** When the local clock next shows this time. */
function nextTime(time: string): number {
  const [hour, minute] = time.split(':').map(Number);
  const now = new Date();
  const on = (days: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hour, minute).getTime();
  return on(0) > now.getTime() ? on(0) : on(1);
}
