import { enter, landBundles, listTasks, pack } from '../../app/ci/steps.ts';
import { exitCodeOf } from '../../kernel/stop.ts';
import { runView } from '../terminal/run-view.ts';
import type { Handler } from './define.ts';
import { sessionOf } from './session.ts';

export const tasksCommand: Handler = async (invoked) => {
  const [branch = '', bundle = ''] = invoked.args;
  await listTasks(sessionOf(invoked), branch, bundle);
};

export const enterCommand: Handler = async (invoked) => {
  const [branch = '', bundle = ''] = invoked.args;
  await enter(sessionOf(invoked), branch, bundle);
};

export const packCommand: Handler = async (invoked) => {
  await pack(sessionOf(invoked), invoked.args[0] ?? '');
};

export const landCommand: Handler = async (invoked) => {
  const [folder = '', bundle = ''] = invoked.args;
  return exitCodeOf(await landBundles(sessionOf(invoked, await runView()), folder, bundle));
};
