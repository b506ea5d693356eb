import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { defineAsk } from './commands/ask.ts';
import { defineBot } from './commands/bot.ts';
import { defineCompletions } from './commands/completions.ts';
import { defineFollow } from './commands/follow.ts';
import { defineEmit, defineHats } from './commands/hats.ts';
import { defineCi, defineLoops } from './commands/loops.ts';
import { defineMcp } from './commands/mcp.ts';
import { defineMemory } from './commands/memory.ts';
import { defineMethod } from './commands/method.ts';
import { defineReview } from './commands/review.ts';
import { defineRun } from './commands/run.ts';
import { defineSetUp } from './commands/set-up.ts';
import { defineSteer } from './commands/steer.ts';
import { defineWeb } from './commands/web.ts';
import type { Define, Handler, Invoked } from './define.ts';

const GROUPS = {
  'The method:': [defineMethod, defineRun],
  'Follow:': [defineFollow, defineReview, defineWeb],
  'Steer:': [defineSteer, defineLoops],
  'Set up:': [defineSetUp, defineHats, defineMemory, defineCompletions, defineCi],
  'Connect:': [defineEmit, defineAsk, defineMcp, defineBot],
};

export function createProgram(
  run: (handler: Handler, invoked: Omit<Invoked, 'trapSignals'>) => Promise<void>,
): Command {
  const program = new Command('vralphy')
    .description('Spec-driven coding, unattended. A task is done only when your checks pass.')
    .version(manifest.version, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print help')
    .helpCommand(false)
    .exitOverride()
    .showHelpAfterError('Run it with --help to see what it takes.')
    .option('--engine <name>', 'claude (the default), codex, opencode, cursor, or your own')
    .option('--planning-model <model>', 'model of the main agent, such as opus')
    .option('--executor-model <model>', 'model of its subagents, such as sonnet')
    .option('--reasoning-effort <level>', 'minimal, low, medium, high, xhigh or max')
    .option('--skills <folder>', 'where the skills are')
    .option('--agents <folder>', 'where the agents are')
    .option('--config <file>', 'in place of .vralphy/config.json')
    .option('--verbose', 'show each setting and where it came from')
    .option('--dry-run', 'show what would happen, and change nothing')
    .addHelpText('after', '\nNew here? Run vralphy tutorial: it needs no account or network.');

  const define: Define = (parent, usage, summary, example, load) =>
    parent
      .command(usage)
      .description(summary)
      .addHelpText('after', `\nExample:\n  ${example}\n\nvralphy --help lists the flags that every command takes.`)
      .action(async (...given: unknown[]) => {
        const command = given.at(-1) as Command;
        const flagNames = [...command.options, ...program.options].flatMap(({ long }) => long?.slice(2) ?? []);
        await run(await load(), { args: command.processedArgs, flags: command.optsWithGlobals(), flagNames });
      });

  for (const [heading, definers] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const defineSome of definers) defineSome(program, define);
  }
  return program;
}
