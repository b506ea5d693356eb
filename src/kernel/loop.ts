import type { AgentRequest, AgentResult } from './agent.ts';
import type { EnginePool } from './engine-pool.ts';
import type { Journal } from './events.ts';
import type { Meter } from './meter.ts';
import { type Change, failure, type Gate, type Landing, type Outcome, type Step, type Workflow } from './ports.ts';
import { INTERRUPTED, OUT_OF_ATTEMPTS, type Stop } from './stop.ts';

const MOST_REWRITES = 3;
const UNFINISHED: Outcome = { kind: 'unfinished' };

export interface LoopPorts {
  pool: EnginePool;
  meter: Meter;
  journal: Journal;
  /** Absent for a workflow whose steps never offer a change. */
  landing?: Landing;
}

/** Runs a workflow's steps, each in a fresh agent, until it or a limit says stop. */
export async function runLoop(workflow: Workflow, ports: LoopPorts, signal: AbortSignal): Promise<Stop> {
  for (;;) {
    const step = await workflow.next(signal);
    if (signal.aborted) return INTERRUPTED;
    if (step.kind === 'stop') return step;
    if (ports.meter.outOfAttempts) return OUT_OF_ATTEMPTS;

    // Taken before any wait, so that loops which share a meter cannot all have its last attempt.
    ports.meter.useAttempt();
    const wait = await ports.pool.waitForAgent(signal);
    if (wait !== 'ready') ports.meter.refundAttempt();
    if (wait === 'waited') continue;
    if (wait !== 'ready') return wait;

    const request = await step.begin();
    if ('kind' in request) return request;
    let outcome: Outcome | Stop = UNFINISHED;
    try {
      outcome = await attempt(step, request, ports, signal);
    } finally {
      await step.settle(outcome.kind === 'stop' ? UNFINISHED : outcome);
    }
    if (outcome.kind === 'stop') return outcome;
  }
}

async function attempt(
  step: Step,
  request: AgentRequest,
  ports: LoopPorts,
  signal: AbortSignal,
): Promise<Outcome | Stop> {
  const reply = await ports.pool.call(request, signal);
  if (reply.kind === 'stop') return reply;
  if (reply.kind === 'repeat') {
    if (!reply.usesAttempt) ports.meter.refundAttempt();
    return UNFINISHED;
  }
  const outcome = await verifyAndLand(step, reply.result, ports, signal);
  // A check that was cut short says nothing about the work.
  return signal.aborted && outcome.kind === 'failed' ? INTERRUPTED : outcome;
}

async function verifyAndLand(
  step: Step,
  result: AgentResult,
  { journal, landing }: LoopPorts,
  signal: AbortSignal,
): Promise<Outcome | Stop> {
  for (let rewrites = 0; rewrites < MOST_REWRITES; ) {
    const change = await step.collect(result);
    if (change.kind !== 'change') return change;
    if (!landing) throw new Error('A step offered a change, but its run has nowhere to land it.');

    const objection = await firstObjection(step.gates, change, signal);
    const stands = (await landing.awaitTurn?.(objection === null)) ?? true;
    if (signal.aborted) return INTERRUPTED;
    if (!stands) continue;
    if (objection) return objection;
    journal.record({ type: 'verified', taskId: change.taskId, tree: change.tree });

    const outcome = await landing.land(change, signal);
    if (outcome.kind === 'rewritten') rewrites++;
    else if (outcome.kind !== 'outdated') return outcome;
  }
  return failure('the checks or git hooks changed other files each time that they ran');
}

async function firstObjection(gates: readonly Gate[], change: Change, signal: AbortSignal): ReturnType<Gate> {
  for (const gate of gates) {
    const objection = await gate(change, signal);
    if (objection) return objection;
  }
  return null;
}
