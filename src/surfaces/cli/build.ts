import { EXIT } from '../../errors.ts';
import { build } from '../../features/build/build.ts';
import { detach, releasingParent } from '../../run/control/detach.ts';
import { type Handler, here, type Invoked } from './define.ts';
import { ended, viewFor } from './ending.ts';
import { sessionOf } from './session.ts';

export const buildCommand: Handler = async (invoked) => {
  if (invoked.flags.detach && !invoked.flags.dryRun) return inBackground(invoked);
  const [count] = invoked.args;
  const { acceptFailures, trustChanges, worktree, branch, pr, task: tasks, spec: specs } = invoked.flags;
  const options = { acceptFailures, trustChanges, worktree, branch, pr };
  const attempts = count === undefined ? null : Number(count);
  return ended(
    await build(sessionOf(invoked, releasingParent(await viewFor(invoked))), { ...options, tasks, specs, attempts }),
  );
};

async function inBackground(invoked: Invoked): Promise<number> {
  const args = process.argv.slice(2).filter((arg) => arg !== '--detach');
  const started = await detach(here(), args, process, invoked.trapSignals());
  if ('exitCode' in started) return started.exitCode;
  const view = await viewFor(invoked);
  view.say('result', `The run ${started.runId} goes on in the background, as process ${started.pid}.`);
  view.say('result', 'Follow it with vralphy status or vralphy logs -f, and end it with vralphy stop.');
  return EXIT.ok;
}
