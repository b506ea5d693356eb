import { plan } from '../../features/planning/plan.ts';
import { cleanup } from '../../features/setup/cleanup.ts';
import { init } from '../../features/setup/init.ts';
import { spec } from '../../features/setup/spec.ts';
import { tutorial } from '../../features/setup/tutorial.ts';
import { releasingParent } from '../../run/control/detach.ts';
import { runView } from '../terminal/run-view.ts';
import type { Handler } from './define.ts';
import { ended, viewFor } from './ending.ts';
import { sessionOf } from './session.ts';

export const initCommand: Handler = async (invoked) => {
  const { from, ai, approve = false } = invoked.flags;
  await init(sessionOf(invoked), { from, ai, approve });
};

export const specCommand: Handler = (invoked) =>
  spec(sessionOf(invoked), { topic: invoked.args[0], from: invoked.flags.from });

export const planCommand: Handler = async (invoked) =>
  ended(await plan(sessionOf(invoked, releasingParent(await viewFor(invoked))), Number(invoked.args[0]) || undefined));

export const tutorialCommand: Handler = async (invoked) => ended(await tutorial(sessionOf(invoked, await runView())));

export const cleanupCommand: Handler = (invoked) => cleanup(sessionOf(invoked), invoked.flags);
