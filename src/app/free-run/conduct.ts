import type { RunHeader } from '../../kernel/events.ts';
import type { Workflow } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import { holdingCheckout } from '../run/site.ts';
import type { Setup } from '../setup.ts';
import { type FreeJob, openStage, type Stage } from './stage.ts';

/** Runs a workflow on the kernel, under the user's controls and hooks. `worker` is for loops that run side by side. */
export type RunWorkflow = (workflow: Workflow, ports?: { roster?: Stage['roster']; worker?: number }) => Promise<Stop>;

/**
 * Conducts a journalled run that has no plan, in a folder that may have no git. It takes the tree as it finds it, and
 * commits nothing. `work` runs between the journal's first and last lines.
 */
export function conductFreeRun(
  setup: Setup,
  job: FreeJob,
  work: (stage: Stage, loop: RunWorkflow) => Promise<Stop>,
): Promise<Stop> {
  return holdingCheckout(setup, async () => {
    const stage = await openStage(setup, job);
    const { run, roster, meter } = stage;
    const loop: RunWorkflow = (workflow, ports) =>
      run.loop(workflow, { roster, meter, journal: run, ...ports }, stage.setup.signal);
    return run.conduct(await headerOf(stage), () => work(stage, loop));
  });
}

async function headerOf(stage: Stage): Promise<Omit<RunHeader, 'runId' | 'process'>> {
  const { setup, job, limits, checks, confinement, repository } = stage;
  return {
    workflow: job.workflow,
    free: { subject: job.subject, stops: job.stops, heartbeatMs: job.heartbeatMs },
    agents: job.crew.map(({ label }) => label),
    branch: repository && (await repository.git.currentBranch()),
    tasks: { open: 0, done: 0, blocked: 0 },
    specs: 0,
    limits,
    timeoutMs: setup.settings.timeout,
    idleTimeoutMs: setup.settings.idleTimeout,
    checks: checks.names,
    acceptedFailures: checks.accepted,
    sandbox: confinement.state,
    push: false,
  };
}
