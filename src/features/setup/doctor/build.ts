import { readPlan } from '../../../config/read-plan.ts';
import { requireOwnFilesCheckedOut } from '../../../config/sparse-checkout.ts';
import { listSpecs } from '../../../config/specs.ts';
import { throwIfAny } from '../../../errors.ts';
import { commitObstacle } from '../../../git/readiness.ts';
import { refuseSecretsInOwnFiles } from '../../../landing/secret-scan.ts';
import { parsePlan } from '../../../plan/parse.ts';
import { classifyChanges } from '../../../workspace/changes.ts';
import { HookHealth } from '../../build/hook-health.ts';
import { resolveBuildJob } from '../../build/job.ts';
import { refuseUnreadableExams } from '../../exam/due.ts';
import type { DoctorContext } from './context.ts';
import { type Finding, ok, warning } from './finding.ts';

/** Takes the steps that a build takes before its checks, apart from those that change the checkout. */
export async function diagnoseBuild({ run, checkout, worktree, warnings }: DoctorContext): Promise<Finding> {
  const opened = await checkout();
  const { setup, git, paths } = opened;
  await requireOwnFilesCheckedOut(setup);
  const place = await worktree();
  const found = warnings();
  const plan = readPlan(setup) ?? parsePlan('');
  const job = await resolveBuildJob(run(), opened, plan, { attempts: null });
  // These repeat the warnings of the engines.
  warnings();
  if (job.examiner) refuseUnreadableExams(setup.root, listSpecs(setup.root));
  if (!setup.flags.dryRun) throwIfAny(await commitObstacle(git, paths.prefix));
  await refuseSecretsInOwnFiles(opened, await classifyChanges(opened));
  const open = plan.tasks.filter(({ state }) => state === 'open');
  if (typeof place !== 'string') await new HookHealth(run().commitRules).preflight(place, open);
  const detail = typeof place === 'string' ? place : `its worktree is set up, in ${place.git.top}`;
  return found.length > 0 ? warning([detail, ...found].join('\n'), null) : ok(detail);
}
