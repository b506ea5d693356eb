import type { Dialogue } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { exitCodeOf, INTERRUPTED } from '../../kernel/stop.ts';
import { inert } from '../../system/inert.ts';

/** Most commands ask nothing, and need not wait for the library to load. */
const prompts = () => import('./prompts.ts');

/** `null` without a terminal: nothing may then wait for an answer. */
export function terminalDialogue(signal: AbortSignal): Dialogue | null {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return null;
  const context = { output: process.stderr, signal };

  return {
    confirm: async (question, byDefault) =>
      (await prompts()).confirm({ message: inert(question), default: byDefault }, context).catch(cancelled),
    ask: async (question) => (await prompts()).input({ message: question, required: true }, context).catch(cancelled),
    async choose(question, choices, timeoutMs) {
      const { select } = await prompts();
      const timeout = timeoutMs === undefined ? [] : [AbortSignal.timeout(timeoutMs)];
      const notice = timeoutMs ? `\n  With no answer in ${timeoutMs / 1000} s, the first choice is taken.` : '';
      return select(
        { message: inert(question) + notice, choices },
        { ...context, signal: AbortSignal.any([signal, ...timeout]) },
      ).catch(() => (timeout[0]?.aborted && choices[0] ? choices[0].value : cancelled()));
    },
  };
}

export function cancelled(): never {
  throw new UserError(INTERRUPTED.message, '', exitCodeOf(INTERRUPTED));
}
