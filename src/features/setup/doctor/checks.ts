import { repositoryOf } from '../../../config/project.ts';
import { UserError } from '../../../errors.ts';
import { LAYOUT } from '../../../formats/layout.ts';
import { counted, listed } from '../../../formats/wording.ts';
import { foundChecks } from '../../../git/found-checks.ts';
import { withTempFolder } from '../../../system/files.ts';
import { lockHolder } from '../../../system/lock.ts';
import { classifyChanges, unconfirmedObstacle } from '../../../workspace/changes.ts';
import { type DoctorContext, type Finding, ok, skipped, warning } from './finding.ts';

export async function diagnoseChecks({ checkout }: DoctorContext): Promise<Finding> {
  const opened = await checkout();
  if (opened.setup.flags.dryRun) return skipped('a dry run does not run them');
  if (lockHolder(repositoryOf(opened.setup).lockDir)) return skipped('a run is using them');
  if (unconfirmedObstacle(await classifyChanges(opened))) return skipped("the config may be an agent's");
  const { checks, accepted, red } = await withTempFolder(async (logs) => {
    // There is no run, and so no folder for the logs.
    const verifier = opened.createVerifier({
      logFolder: logs,
      found: await foundChecks(opened.git, opened.paths.prefix),
    });
    return {
      checks: verifier.checks,
      accepted: verifier.accepted,
      red: await verifier.baseline('uncommitted', opened.setup.signal),
    };
  });
  if (red) throw new UserError(red.summary, 'Fix that, let vralphy build fix it first, or pass it --accept-failures.');
  const but = accepted.names.length > 0 ? ` but for ${counted(accepted.names.length, 'accepted failure')}` : '';
  if (checks.current.length > 0) return ok(`passing${but}: ${listed(checks.current.map(({ name }) => name))}`);
  return warning(
    'There are none, so tasks would land unchecked.',
    `List your test command under "checks" in ${LAYOUT.config}.`,
  );
}
