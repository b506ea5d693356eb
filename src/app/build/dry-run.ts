import type { Plan } from '../../documents/plan/parse.ts';
import { readyTasks } from '../../documents/plan/validate.ts';
import { isNamed, longestChainFirst } from '../../workflows/build/order.ts';
import { pickFrom } from '../../workflows/build/workflow.ts';
import { describeCall } from '../agents/agent.ts';
import type { Site } from '../run/site.ts';
import type { Job } from './job.ts';

/** The first engine call that the build would make. */
export function describeFirstCall(site: Site, job: Job, plan: Plan): string {
  const { underway } = site.checkpoint.data;
  const free = readyTasks(plan)
    .filter(isNamed)
    .filter(({ id }) => job.scope?.has(id) ?? true);
  const task = pickFrom(job.workers > 1 ? longestChainFirst(plan, free) : free, underway?.taskId);
  if (!task) return 'No task is ready, so no engine would be called.';
  const request = job.request(task, underway?.taskId === task.id ? underway : null, site);
  const [first] = job.crew;
  const context = { sandbox: site.sandbox, commandTimeoutMs: () => job.checking.verifier.commandTimeoutMs };
  return describeCall((request.economy && job.economical.get(first)) || first, request, site.setup, context);
}
