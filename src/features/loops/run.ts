import { resolve } from 'node:path';
import { projectAt } from '../../config/project.ts';
import { requirePlan } from '../../config/read-plan.ts';
import { type Setup, setupWith } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import type { Loop, Loops } from '../../journal/loop-record.ts';
import type { Stop } from '../../kernel/stop.ts';
import { ownIdentity } from '../../system/identity.ts';
import { openSite, type Site } from '../../workspace/site.ts';
import { readyWorktree } from '../../workspace/worktrees.ts';
import { commitOwnFiles } from '../build/prepare-checkout.ts';

/** Runs a build in the loop's worktree, which is first set up from the user's checkout if it has yet to be. */
export async function runLoopIn(
  site: Site,
  loops: Loops,
  loop: Loop,
  buildThere: (setup: Setup) => Promise<Stop>,
): Promise<Stop> {
  const { setup } = site;
  const root = resolve(loop.top, loop.prefix);
  const wayOn = `To go on: vralphy loops resume ${loop.id}`;
  const beside = () => setupWith({ ...setup, cwd: root, dialogue: null, wayOn }, projectAt(root), setup.config);
  setup.view.say('note', `The loop ${loop.id} builds on the branch ${loop.branch}, in ${loop.top}`);
  loops.save(loop, { process: ownIdentity() });
  try {
    if (!loop.isSetUp) {
      await readyWorktree(site, loop.top);
      const there = await openSite(beside());
      await commitOwnFiles(there, requirePlan(root));
      // What was carried over is the user's, and no work of the loop's.
      loops.save(loop, {
        isSetUp: true,
        base: loop.ownsBranch ? await there.git.run(['rev-parse', 'HEAD']) : loop.base,
      });
    }
    const ending = await buildThere(beside());
    setup.view.say('result', `The work is on the branch ${loop.branch}. To take it: vralphy loops merge ${loop.id}`);
    return ending;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(error.message, `${error.fix}\nThe loop is in ${root}. ${wayOn}`, error.exitCode);
  } finally {
    loops.save(loop, { process: null });
  }
}
