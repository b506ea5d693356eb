import { enter, landBundles, listTasks, pack } from '../../features/ci/steps.ts';
import { exitCodeOf } from '../../kernel/stop.ts';
import { runView } from '../terminal/run-view.ts';
import type { Handler } from './define.ts';
import { sessionOf } from './session.ts';

function withBranchAndBundle(step: typeof enter): Handler {
  return (invoked) => step(sessionOf(invoked), invoked.args[0] ?? '', invoked.args[1] ?? '');
}

export const tasksCommand = withBranchAndBundle(listTasks);
export const enterCommand = withBranchAndBundle(enter);

export const packCommand: Handler = async (invoked) => {
  await pack(sessionOf(invoked), invoked.args[0] ?? '');
};

export const landCommand: Handler = async (invoked) => {
  const [folder = '', bundle = ''] = invoked.args;
  return exitCodeOf(await landBundles(sessionOf(invoked, await runView()), folder, bundle));
};
