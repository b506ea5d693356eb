import { inert } from '../../app/phrasing.ts';
import type { Dialogue } from '../../app/session.ts';
import { UserError } from '../../errors.ts';

const INTERRUPTED = 130;

/** `null` without a terminal: nothing may then wait for an answer. */
export function terminalDialogue(signal: AbortSignal): Dialogue | null {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return null;
  const context = { output: process.stderr, signal };
  const prompts = () => import('@inquirer/prompts');
  return {
    confirm: async (question, byDefault) =>
      (await prompts()).confirm({ message: inert(question), default: byDefault }, context).catch(cancelled),
    ask: async (question) => (await prompts()).input({ message: question, required: true }, context).catch(cancelled),
    async choose(question, choices, patienceMs) {
      if (patienceMs === undefined)
        return (await prompts()).select({ message: inert(question), choices }, context).catch(cancelled);
      const patience = AbortSignal.timeout(patienceMs);
      const message = `${inert(question)}\n  With no answer in ${patienceMs / 1000} s, the first choice is taken.`;
      const asked = (await prompts()).select(
        { message, choices },
        { ...context, signal: AbortSignal.any([signal, patience]) },
      );
      return asked.catch(() => (patience.aborted && choices[0] ? choices[0].value : cancelled()));
    },
  };
}

function cancelled(): never {
  throw new UserError('Interrupted.', '', INTERRUPTED);
}
