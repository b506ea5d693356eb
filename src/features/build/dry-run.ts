import { isNamed, longestChainFirst } from '../../plan/order.ts';
import type { Plan } from '../../plan/parse.ts';
import { readyTasks } from '../../plan/validate.ts';
import { describeCall } from '../../run/agents/agent.ts';
import type { Site } from '../../workspace/site.ts';
import type { Job } from './job.ts';
import { pickFrom } from './workflow.ts';

/** The first engine call that the build would make. */
export function describeFirstCall(site: Site, job: Job, plan: Plan): string {
  const { underway } = site.checkpoint.data;
  const free = readyTasks(plan)
    .filter(isNamed)
    .filter(({ id }) => job.scope?.has(id) ?? true);
  const task = pickFrom(job.workers > 1 ? longestChainFirst(plan, free) : free, underway?.taskId);
  if (!task) return 'No task is ready, so no engine would be called.';
  const request = job.request(task, underway?.taskId === task.id ? underway : null, site);
  const [first] = job.engines;
  const context = { sandbox: site.sandbox, commandTimeoutMs: () => job.checking.verifier.commandTimeoutMs };
  return describeCall((request.economy && job.economical.get(first)) || first, request, site.setup, context);
}
