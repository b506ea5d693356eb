import { enter, landBundles, listTasks, pack } from '../../app/ci/steps.ts';
import { EXIT } from '../../errors.ts';
import { exitCodeOf } from '../../kernel/stop.ts';
import { runView } from '../terminal/run-view.ts';
import type { Handler } from './define.ts';
import { sessionOf } from './session.ts';

export const tasksCommand: Handler = async (invoked) => {
  const [branch = '', bundle = ''] = invoked.args;
  await listTasks(sessionOf(invoked), branch, bundle);
  return EXIT.ok;
};

export const enterCommand: Handler = async (invoked) => {
  const [branch = '', bundle = ''] = invoked.args;
  await enter(sessionOf(invoked), branch, bundle);
  return EXIT.ok;
};

export const packCommand: Handler = async (invoked) => {
  await pack(sessionOf(invoked), invoked.args[0] ?? '');
  return EXIT.ok;
};

export const landCommand: Handler = async (invoked) => {
  const [folder = '', bundle = ''] = invoked.args;
  return exitCodeOf(await landBundles(sessionOf(invoked, runView()), folder, bundle));
};
