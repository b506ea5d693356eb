import { build } from '../../app/build/build.ts';
import { cleanup } from '../../app/cleanup.ts';
import { detach, releasingParent } from '../../app/detach.ts';
import { init } from '../../app/init/init.ts';
import { plan } from '../../app/plan/plan.ts';
import type { Session } from '../../app/session.ts';
import { spec } from '../../app/spec.ts';
import { tutorial } from '../../app/tutorial.ts';
import { EXIT } from '../../errors.ts';
import { runView } from '../terminal/run-view.ts';
import { say } from '../terminal/say.ts';
import type { Handler } from './define.ts';
import { ended } from './ending.ts';
import { sessionOf } from './session.ts';

const DEFAULT_PASSES = 3;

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
  ended(await plan(sessionOf(invoked, runView()), Number(invoked.args[0] ?? DEFAULT_PASSES)));

export const buildCommand: Handler = async (invoked) => {
  if (invoked.flags.detach && !invoked.flags.dryRun) return inBackground({ cwd: process.cwd(), env: process.env });
  const [count] = invoked.args;
  const { acceptFailures, trustChanges, worktree, branch, pr, task: tasks, spec: specs } = invoked.flags;
  const options = { acceptFailures, trustChanges, worktree, branch, pr };
  const attempts = count === undefined ? null : Number(count);
  return ended(await build(sessionOf(invoked, releasingParent(runView())), { ...options, tasks, specs, attempts }));
};

export const tutorialCommand: Handler = async (invoked) => ended(await tutorial(sessionOf(invoked, runView())));

export const cleanupCommand: Handler = async (invoked) => {
  await cleanup(sessionOf(invoked), invoked.flags);
  return EXIT.ok;
};

async function inBackground(session: Pick<Session, 'cwd' | 'env'>): Promise<number> {
  const started = await detach(
    session,
    process.argv.slice(2).filter((arg) => arg !== '--detach'),
    process,
  );
  if ('exitCode' in started) return started.exitCode;
  say('result', `The run ${started.runId} goes on in the background, as process ${started.pid}.`);
  say('result', 'Follow it with vralphy status or vralphy logs -f, and end it with vralphy stop.');
  return EXIT.ok;
}
