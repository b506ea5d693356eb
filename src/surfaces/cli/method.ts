import { build } from '../../app/build/build.ts';
import { cleanup } from '../../app/cleanup.ts';
import { init } from '../../app/init/init.ts';
import { plan } from '../../app/plan/plan.ts';
import { spec } from '../../app/spec.ts';
import { tutorial } from '../../app/tutorial.ts';
import { EXIT } from '../../errors.ts';
import { exitCodeOf, type Stop } from '../../kernel/stop.ts';
import { runView } from '../terminal/run-view.ts';
import { sayError } from '../terminal/say.ts';
import type { Handler } from './program.ts';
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
  const [count] = invoked.args;
  const { acceptFailures, trustChanges, worktree, branch, task: tasks, spec: specs } = invoked.flags;
  const options = { acceptFailures, trustChanges, worktree, branch };
  const attempts = count === undefined ? null : Number(count);
  return ended(await build(sessionOf(invoked, runView()), { ...options, tasks, specs, attempts }));
};

export const tutorialCommand: Handler = async (invoked) => ended(await tutorial(sessionOf(invoked, runView())));

export const cleanupCommand: Handler = async (invoked) => {
  await cleanup(sessionOf(invoked), invoked.flags);
  return EXIT.ok;
};

function ended(stop: Stop): number {
  if (exitCodeOf(stop) === EXIT.failed) sayError(stop.message, stop.fix);
  return exitCodeOf(stop);
}
