import { build } from '../../app/build/build.ts';
import { cleanup } from '../../app/cleanup.ts';
import { detach, releasingParent } from '../../app/detach.ts';
import { init } from '../../app/init/init.ts';
import { plan } from '../../app/plan/plan.ts';
import { spec } from '../../app/spec.ts';
import { tutorial } from '../../app/tutorial.ts';
import { EXIT } from '../../errors.ts';
import { jsonView, runView } from '../terminal/run-view.ts';
import type { Handler, Invoked } from './define.ts';
import { ended } from './ending.ts';
import { sessionOf } from './session.ts';

const DEFAULT_PASSES = 3;

const viewFor = ({ flags }: Invoked) => (flags.json ? jsonView() : runView());

export const initCommand: Handler = async (invoked) => {
  const { from, ai, approve = false } = invoked.flags;
  await init(sessionOf(invoked), { from, ai, approve });
  return EXIT.ok;
};

export const specCommand: Handler = async (invoked) => {
  await spec(sessionOf(invoked), { topic: invoked.args[0], from: invoked.flags.from });
  return EXIT.ok;
};

export const planCommand: Handler = async (invoked) =>
  ended(await plan(sessionOf(invoked, releasingParent(viewFor(invoked))), Number(invoked.args[0] ?? DEFAULT_PASSES)));

export const buildCommand: Handler = async (invoked) => {
  if (invoked.flags.detach && !invoked.flags.dryRun) return inBackground(invoked);
  const [count] = invoked.args;
  const { acceptFailures, trustChanges, worktree, branch, pr, task: tasks, spec: specs } = invoked.flags;
  const options = { acceptFailures, trustChanges, worktree, branch, pr };
  const attempts = count === undefined ? null : Number(count);
  return ended(
    await build(sessionOf(invoked, releasingParent(viewFor(invoked))), { ...options, tasks, specs, attempts }),
  );
};

export const tutorialCommand: Handler = async (invoked) => ended(await tutorial(sessionOf(invoked, runView())));

export const cleanupCommand: Handler = async (invoked) => {
  await cleanup(sessionOf(invoked), invoked.flags);
  return EXIT.ok;
};

async function inBackground(invoked: Invoked): Promise<number> {
  const started = await detach(
    { cwd: process.cwd(), env: process.env },
    process.argv.slice(2).filter((arg) => arg !== '--detach'),
    process,
  );
  if ('exitCode' in started) return started.exitCode;
  const view = viewFor(invoked);
  view.say('result', `The run ${started.runId} goes on in the background, as process ${started.pid}.`);
  view.say('result', 'Follow it with vralphy status or vralphy logs -f, and end it with vralphy stop.');
  return EXIT.ok;
}
