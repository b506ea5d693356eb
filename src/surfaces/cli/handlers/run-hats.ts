import { parseArgs } from 'node:util';
import { readStdin, requireUserText } from '../../../config/user-text.ts';
import { codeOf, messageOf, UserError } from '../../../errors.ts';
import { runHats } from '../../../features/hats/run.ts';
import { unknownFlag } from '../../../features/prompt/arguments.ts';
import { flagFor } from '../../../formats/wording.ts';
import type { CommandContext } from '../context.ts';
import { count } from '../flags.ts';
import { hatsSources } from './hats.ts';
import { reportEnding, sessionOf, viewFor } from './session.ts';

/** The flags of `run` that hats use. The others belong to a prompt in a loop. */
const HATS_FLAGS =
  /^(hats|c|prompt|promptFile|maxIterations|check|push|model|v|engine|(planning|executor)Model|reasoningEffort|skills|agents|config|verbose|dryRun|budget|maxTokens|maxUsage|until|timeout|idleTimeout|sandbox|json)$/;

/** ralph-orchestrator's flags. `run` does not declare them, because a RALPH.md may have arguments of these names. */
const ORCHESTRATOR_FLAGS = {
  backend: { type: 'string', short: 'b' },
  'completion-promise': { type: 'string' },
  continue: { type: 'boolean' },
  // These ask for what vralphy does anyway.
  'no-tui': { type: 'boolean' },
  autonomous: { type: 'boolean', short: 'a' },
  quiet: { type: 'boolean', short: 'q' },
  'no-auto-merge': { type: 'boolean' },
  'skip-preflight': { type: 'boolean' },
} as const;

export async function runWithHats(context: CommandContext, words: string[]): Promise<number> {
  const { flags } = context;
  const { values, positionals } = orchestratorFlags(words);
  const unused = Object.keys(flags).find((name) => !HATS_FLAGS.test(name) && flags[name] !== undefined);
  if (unused) {
    throw new UserError(`${flagFor(unused)} is for a repeated prompt, and does nothing for hats.`, 'Leave it out.');
  }
  const maxTurns = flags.maxIterations === undefined ? undefined : Number(count('-n')(flags.maxIterations));

  const { hats, configs } = hatsSources(flags);
  const promise = values['completion-promise'];
  const request = {
    hats,
    configs: promise === undefined ? configs : [...configs, `event_loop.completion_promise=${JSON.stringify(promise)}`],
    prompt: await promptOf(flags, positionals),
    maxTurns,
    continues: values.continue,
    checks: flags.check,
  };
  const config = configs.includes(flags.config) ? undefined : flags.config;
  const settings = {
    ...flags,
    config,
    engine: flags.engine ?? values.backend,
    planningModel: flags.planningModel ?? flags.model,
  };

  return reportEnding(await runHats(sessionOf({ ...context, flags: settings }, viewFor(context)), request));
}

function orchestratorFlags(args: string[]) {
  try {
    return parseArgs({ args, options: ORCHESTRATOR_FLAGS, allowPositionals: true });
  } catch (error) {
    const flag = /--[\w-]+|(?<=')-\w/.exec(messageOf(error))?.[0];
    if (codeOf(error) === 'ERR_PARSE_ARGS_UNKNOWN_OPTION') throw unknownFlag(`${flag}`);
    throw new UserError(
      `${flag} is written wrongly.`,
      'Give a value to --backend and --completion-promise, and none to a switch.',
    );
  }
}

async function promptOf(
  { prompt, promptFile }: CommandContext['flags'],
  targets: string[],
): Promise<string | undefined> {
  const files: string[] = [promptFile ?? [], targets].flat();
  if (files.length + Number(prompt !== undefined) > 1)
    throw new UserError(
      'There is more than one prompt.',
      'Give one file, or put all the words in quotes after --prompt.',
    );
  const [file] = files;
  if (file === undefined) return prompt;
  if (file === '-') return readStdin(process.stdin, 'prompt');
  return requireUserText(file, file, 'For the words themselves, use --prompt.');
}
