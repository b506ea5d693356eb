import { confirm, input, select } from '@inquirer/prompts';
import type { Dialogue } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { exitCodeOf, INTERRUPTED } from '../../kernel/stop.ts';
import { inert } from '../../system/inert.ts';

/** `null` without a terminal: nothing may then wait for an answer. */
export function terminalDialogue(signal: AbortSignal): Dialogue | null {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return null;
  const context = { output: process.stderr, signal };

  return {
    confirm: (question, byDefault) =>
      confirm({ message: inert(question), default: byDefault }, context).catch(cancelled),
    ask: (question) => input({ message: question, required: true }, context).catch(cancelled),
    choose(question, choices, timeoutMs) {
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
