import { cleanup } from '../../app/cleanup.ts';
import { releasingParent } from '../../app/control/detach.ts';
import { init } from '../../app/init/init.ts';
import { plan } from '../../app/plan/plan.ts';
import { spec } from '../../app/spec.ts';
import { tutorial } from '../../app/tutorial.ts';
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
