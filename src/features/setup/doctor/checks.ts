import type { Verifier } from '../../../checks/verifier.ts';
import { UserError } from '../../../errors.ts';
import { LAYOUT } from '../../../formats/layout.ts';
import { counted, listed } from '../../../formats/wording.ts';
import { foundChecks } from '../../../git/found-checks.ts';
import type { Failure } from '../../../kernel/ports.ts';
import { classifyChanges, unconfirmedObstacle } from '../../../workspace/changes.ts';
import type { Checkout } from '../../../workspace/checkout.ts';
import { refuseIfOnlyWorktreeFails } from '../../../workspace/compare-with-checkout.ts';
import type { Worktree } from '../../../workspace/worktree.ts';
import type { DoctorContext } from './context.ts';
import { type Finding, ok, skipped, warning } from './finding.ts';

export async function diagnoseChecks({ checkout, worktree, otherRun }: DoctorContext): Promise<Finding> {
  const opened = await checkout();
  if (opened.setup.flags.dryRun) return skipped('a dry run does not run them');
  if (otherRun()) return skipped('a run is using them');
  if (unconfirmedObstacle(await classifyChanges(opened))) return skipped("the config may be an agent's");
  const place = await worktree();
  const own = opened.createVerifier({ found: await foundChecks(opened.git, opened.paths.prefix) });
  const { signal } = opened.setup;
  const { checks, accepted } = own;
  const red = await (typeof place === 'string'
    ? own.baseline('uncommitted', signal)
    : baselineInWorktree(opened, place, own));
  if (red) throw new UserError(red.summary, 'Fix that, let vralphy build fix it first, or pass it --accept-failures.');
  const but = accepted.names.length > 0 ? ` but for ${counted(accepted.names.length, 'accepted failure')}` : '';
  if (checks.current.length > 0) return ok(`passing${but}: ${listed(checks.current.map(({ name }) => name))}`);
  return warning(
    'There are none, so tasks would land unchecked.',
    `List your test command under "checks" in ${LAYOUT.config}.`,
  );
}

async function baselineInWorktree(checkout: Checkout, worktree: Worktree, own: Verifier): Promise<Failure | null> {
  const { signal } = checkout.setup;
  const verifier = own.inWorktree(worktree, () => false);
  const red = await worktree.inspect((tree) => verifier.baseline(tree, signal));
  if (red) await refuseIfOnlyWorktreeFails(checkout, worktree, verifier.failing, red, signal);
  return red;
}
