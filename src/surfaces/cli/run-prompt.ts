import { addAbortSignal } from 'node:stream';
import { runPrompt } from '../../features/prompt/run.ts';
import { scaffold } from '../../features/prompt/scaffold.ts';
import { readWords } from '../../features/prompt/words.ts';
import { INTERRUPTED } from '../../kernel/stop.ts';
import type { Handler, Invoked } from './define.ts';
import { ended, viewFor } from './ending.ts';
import { sessionOf } from './session.ts';

export async function runWithPrompt(invoked: Invoked, given: string[]): Promise<number> {
  const { argv } = process;
  // The parser drops the `--`, after which nothing is a flag.
  const literal = argv.includes('--') ? argv.length - argv.indexOf('--') - 1 : 0;
  const words = readWords(given, literal);
  const session = sessionOf(invoked, await viewFor(invoked));
  const stdin = () => (process.stdin.isTTY ? null : addAbortSignal(session.signal, process.stdin));
  try {
    return ended(await runPrompt(session, { words, flagNames: invoked.flagNames ?? [], stdin }));
  } catch (error) {
    if (session.signal.aborted && error instanceof Error && error.name === 'AbortError') return ended(INTERRUPTED);
    throw error;
  }
}

export const scaffoldCommand: Handler = (invoked) => scaffold(sessionOf(invoked), invoked.args[0]);
