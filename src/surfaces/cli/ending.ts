import { EXIT } from '../../errors.ts';
import { exitCodeOf, type Stop } from '../../kernel/stop.ts';
import { jsonView, runView } from '../terminal/run-view.ts';
import { sayError } from '../terminal/say.ts';
import type { Invoked } from './define.ts';

export const viewFor = async ({ flags }: Invoked) => (flags.json ? jsonView() : runView());

/** A run's exit code. The summary has told every ending but a failure, which belongs on stderr. */
export function ended(stop: Stop): number {
  if (exitCodeOf(stop) === EXIT.failed) sayError(stop.message, stop.fix);
  return exitCodeOf(stop);
}
