import type { Handler } from './define.ts';
import { wantsHats } from './hats-sources.ts';

export const runCommand: Handler = async (invoked) => {
  if (wantsHats(invoked)) return (await import('./run-hats.ts')).runWithHats(invoked);
  return (await import('./run-prompt.ts')).runWithPrompt(invoked);
};
