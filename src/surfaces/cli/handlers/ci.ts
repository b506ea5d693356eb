import { checkOutBase, landBundles, listReadyTasks, packCommits } from '../../../features/ci/steps.ts';
import { exitCodeOf } from '../../../kernel/stop.ts';
import { RunView } from '../../terminal/run-view.ts';
import type { Handler } from '../context.ts';
import { sessionOf } from './session.ts';

function withBranchAndBundle(step: typeof checkOutBase): Handler {
  return (context) => step(sessionOf(context), context.args[0] ?? '', context.args[1] ?? '');
}

export const tasksCommand = withBranchAndBundle(listReadyTasks);
export const enterCommand = withBranchAndBundle(checkOutBase);

export const packCommand: Handler = async (context) => {
  await packCommits(sessionOf(context), context.args[0] ?? '');
};

export const landCommand: Handler = async (context) => {
  const [folder = '', bundle = ''] = context.args;
  return exitCodeOf(await landBundles(sessionOf(context, new RunView()), folder, bundle));
};
