import type { Handler } from './define.ts';
import { wantsHats } from './hats-sources.ts';

export const runCommand: Handler = async (given) => {
  const invoked = { ...given, flags: { ...given.flags, verbose: given.flags.verbose ?? given.flags.v } };
  const words = invoked.args.flat().filter((word) => word !== undefined);
  if (wantsHats(invoked)) return (await import('./run-hats.ts')).runWithHats(invoked, words);
  return (await import('./run-prompt.ts')).runWithPrompt(invoked, words);
};
