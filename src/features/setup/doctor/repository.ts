import { throwIfAny } from '../../../errors.ts';
import { missingIdentity, signingWouldPrompt, unfinishedOperation } from '../../../git/readiness.ts';
import { authorOf, gitVersion } from '../../../git/repository.ts';
import { classifyChanges, uncommittedObstacle, unconfirmedObstacle } from '../../../workspace/changes.ts';
import type { DoctorContext } from './context.ts';
import { type Finding, ok, warning } from './finding.ts';

export async function diagnoseGit({ checkout, otherRun }: DoctorContext): Promise<Finding> {
  const opened = await checkout();
  throwIfAny(unfinishedOperation(opened.git));
  const holder = otherRun();
  if (holder) return ok(`a run (process ${holder}) is working here`);
  if (opened.checkpoint.data.inFlight)
    return warning('The last run was cut off mid-task.', 'Run vralphy build to go on.');
  const changes = await classifyChanges(opened);
  throwIfAny((opened.setup.settings.inPlace ? uncommittedObstacle(changes) : null) ?? unconfirmedObstacle(changes));
  return ok(`${await gitVersion(opened.git)}, on ${changes.status.branch ?? 'a detached HEAD'}`);
}

export async function diagnoseIdentity({ checkout }: DoctorContext): Promise<Finding> {
  const { git, setup } = await checkout();
  throwIfAny((await missingIdentity(git)) ?? (setup.flags.dryRun ? null : await signingWouldPrompt(git)));
  return ok(await authorOf(git));
}
