import { existsSync } from 'node:fs';
import { addAbortSignal } from 'node:stream';
import { parseArguments } from '../../../features/prompt/arguments.ts';
import { runPrompt } from '../../../features/prompt/run.ts';
import { scaffold } from '../../../features/prompt/scaffold.ts';
import { INTERRUPTED } from '../../../kernel/stop.ts';
import type { CommandContext, Handler } from '../context.ts';
import { hatsSources, YAML_FILE } from './hats.ts';
import { runWithHats } from './run-hats.ts';
import { reportEnding, sessionOf, viewFor } from './session.ts';

export const runCommand: Handler = async (given) => {
  const context = { ...given, flags: { ...given.flags, verbose: given.flags.verbose ?? given.flags.v } };
  const words = context.args.flat().filter((word) => word !== undefined);
  if (wantsHats(context)) return runWithHats(context, words);
  return runWithPrompt(context, words);
};

/** Whether `run` is meant for hats: they are named, or a ralph.yml is there and nothing else is named. */
function wantsHats({ args: [target], flags }: CommandContext): boolean {
  const { hats, configs } = hatsSources(flags);
  if (hats !== undefined) return true;
  if (configs.length > 0) return configs.some((source) => YAML_FILE.test(source) || /=|^builtin:/.test(source));
  const hasTarget = target !== undefined && !target.startsWith('-');
  return !hasTarget && (Boolean(process.env.RALPH_CONFIG) || existsSync('ralph.yml'));
}

async function runWithPrompt(context: CommandContext, given: string[]): Promise<number> {
  const { argv } = process;
  // Commander drops the `--`, so this counts the words after it, none of which is a flag.
  const literal = argv.includes('--') ? argv.length - argv.indexOf('--') - 1 : 0;
  const args = parseArguments(given, literal);
  const session = sessionOf(context, viewFor(context));
  const stdin = () => (process.stdin.isTTY ? null : addAbortSignal(session.signal, process.stdin));
  try {
    return reportEnding(await runPrompt(session, { args, flagNames: context.flagNames ?? [], stdin }));
  } catch (error) {
    if (session.signal.aborted && error instanceof Error && error.name === 'AbortError')
      return reportEnding(INTERRUPTED);
    throw error;
  }
}

export const scaffoldCommand: Handler = (context) => scaffold(sessionOf(context), context.args[0]);
