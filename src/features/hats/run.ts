import type { Session } from '../../config/session.ts';
import { watchCommits } from '../../git/history.ts';
import type { Stop } from '../../kernel/stop.ts';
import { describeCall } from '../../run/agents/agent.ts';
import { runWithoutPlan } from '../../run/without-plan.ts';
import { enginePoolOfHats } from './engines.ts';
import { type HatsRequest, prepareHatsJob } from './job.ts';
import { forgetHats } from './saved.ts';
import { EventQueue } from './workflow/event-queue.ts';
import { Turns, turnRequests } from './workflow/turns.ts';
import { HatsWorkflow } from './workflow/workflow.ts';

export async function runHats(session: Session, request: HatsRequest): Promise<Stop> {
  const { setup, job } = await prepareHatsJob(session, request);
  return runWithoutPlan(setup, job, {
    describe(workspace) {
      const queue = new EventQueue(job.collection, workspace.run, job.earlier?.board);
      const request = turnRequests(job, workspace, queue.state)(queue.next(), job.earlier?.items ?? []);
      const { resolved, options } = job.engineOf(request.role);
      return describeCall(resolved, { ...request, ...options }, workspace, { verifier: workspace.verifier });
    },
    async work(workspace, meter) {
      const queue = new EventQueue(job.collection, workspace.run, job.earlier?.board);
      const turns = new Turns(job, workspace, queue, await watchCommits(workspace.git));
      const workflow = new HatsWorkflow(
        job.collection,
        workspace,
        queue,
        turns,
        enginePoolOfHats(job, workspace, meter),
      );
      const ending = await workflow.run().finally(() => turns.close());
      if (ending.reason === 'finished') forgetHats(setup);
      return ending;
    },
  });
}
