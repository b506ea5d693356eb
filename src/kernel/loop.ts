import type { AgentRequest } from './agent.ts';
import type { EnginePool } from './engine-pool.ts';
import type { Outcome, Step, Workflow } from './ports.ts';
import { INTERRUPTED, OUT_OF_ATTEMPTS, type Stop } from './stop.ts';

const UNFINISHED: Outcome = { kind: 'unfinished' };

/** Runs a workflow's steps, each in a fresh agent, until the workflow or a limit says stop. */
export async function runLoop(workflow: Workflow, pool: EnginePool, signal: AbortSignal): Promise<Stop> {
  const { meter } = pool;
  for (;;) {
    const step = await workflow.next(signal);
    if (signal.aborted) return INTERRUPTED;
    if (step.kind === 'stop') return step;
    if (meter.outOfAttempts) return OUT_OF_ATTEMPTS;

    // The attempt is taken before any wait, so that loops which share a meter cannot all have its last one.
    meter.useAttempt();
    const wait = await pool.waitForAgent(signal);
    if (wait !== 'ready') {
      meter.refundAttempt();
      // The plan may have changed during the wait, so the step is chosen again.
      if (wait === 'waited') continue;
      return wait;
    }
    const request = await step.begin();
    if (request === null) {
      meter.refundAttempt();
      continue;
    }
    if ('kind' in request) return request;

    let outcome: Outcome | Stop = UNFINISHED;
    try {
      outcome = await attempt(step, request, pool, signal);
    } finally {
      await step.settle(outcome.kind === 'stop' ? UNFINISHED : outcome);
    }
    if (outcome.kind === 'stop') return outcome;
  }
}

async function attempt(
  step: Step,
  request: AgentRequest,
  pool: EnginePool,
  signal: AbortSignal,
): Promise<Outcome | Stop> {
  const reply = await pool.call(request, signal);
  if (reply.kind === 'stop') return reply;
  if (reply.kind === 'repeat') {
    if (!reply.usesAttempt) pool.meter.refundAttempt();
    return UNFINISHED;
  }
  const outcome = await step.judge(reply.result);
  // A check that was cut short says nothing about the work.
  return signal.aborted && outcome.kind === 'failed' ? INTERRUPTED : outcome;
}
