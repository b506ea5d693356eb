import { attachLoop, resumeLoop, stopLoop } from '../../features/loops/control.ts';
import { mergeLoop } from '../../features/loops/merge.ts';
import { discardLoop, pruneLoops } from '../../features/loops/remove.ts';
import { exitCodeOf } from '../../kernel/stop.ts';
import { runView } from '../terminal/run-view.ts';
import type { Handler } from './define.ts';
import { ended } from './ending.ts';
import { sessionOf } from './session.ts';

const merging =
  (isRetry: boolean): Handler =>
  async (invoked) => {
    const { trustChanges } = invoked.flags;
    return exitCodeOf(
      await mergeLoop(sessionOf(invoked, await runView()), invoked.args[0] ?? '', { isRetry, trustChanges }),
    );
  };

export const mergeCommand = merging(false);
export const retryCommand = merging(true);

export const resumeCommand: Handler = async (invoked) => {
  const { args, flags } = invoked;
  return ended(await resumeLoop(sessionOf(invoked, await runView()), args[0] ?? '', flags.trustChanges ?? false));
};

export const attachCommand: Handler = (invoked) => attachLoop(sessionOf(invoked), invoked.args[0] ?? '');

export const stopCommand: Handler = (invoked) =>
  stopLoop(sessionOf(invoked), invoked.args[0], invoked.flags.force ?? false);

export const discardCommand: Handler = (invoked) =>
  discardLoop(sessionOf(invoked), invoked.args[0] ?? '', invoked.flags.yes ?? false);

export const pruneCommand: Handler = (invoked) => pruneLoops(sessionOf(invoked));
