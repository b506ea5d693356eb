import type { Session } from '../../config/session.ts';
import { loadSetup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import type { Stop } from '../../kernel/stop.ts';
import { mergeItems } from '../merge/merge.ts';
import { picksFrom } from '../merge/picks.ts';
import { loopsAt, requireIdle, requireOutside, summarizeLoop } from './state.ts';

/** Lands the loop's unmerged commits on the current branch. The loop's worktree and branch are not changed. */
export async function mergeLoop(
  session: Session,
  name: string,
  { isRetry, trustChanges }: { isRetry: boolean; trustChanges?: boolean },
): Promise<Stop> {
  const loops = loopsAt(session);
  const loop = loops.find(name);
  const { id, base, removed } = loop;
  requireIdle(loops, loop);
  requireOutside(loops, loop);
  if (removed) throw new UserError(`The loop ${id} has been removed.`, `Its work is kept at ${removed.ref}`);
  if (isRetry && loop.held.length === 0) {
    throw new UserError(
      `No merge of ${id} has failed.`,
      `Use vralphy loops merge ${id}, or vralphy loops resume ${id}.`,
    );
  }
  const { ending, held } = await mergeItems(
    loadSetup({ ...session, flags: { ...session.flags, plan: loop.invocation.flags.plan ?? LAYOUT.plan } }),
    {
      items: async (checkout) =>
        picksFrom(checkout, { base, commits: (await summarizeLoop(loops, loop)).pending, isAttended: true }),
      onSettled: ({ commit }) => loops.addSettled(loop, commit),
      fix: `The loop keeps its work. Fix the cause here, or rebase it there (vralphy loops attach ${id}), then: vralphy loops retry ${id}`,
      trustChanges,
    },
  );
  const reasons = held.map(({ commit, reason }) => `\n${commit.slice(0, 7)}: ${reason}`);
  if (!session.flags.dryRun) loops.addEvent(loop, 'merge', ending.message + reasons.join(''), { held });
  return ending;
}
