import manifest from '../../../package.json' with { type: 'json' };
import { Command, type Dispatch } from './command.ts';
import { defineConnect } from './definitions/connect.ts';
import { defineFollow } from './definitions/follow.ts';
import { defineHidden } from './definitions/hidden.ts';
import { defineMethod } from './definitions/method.ts';
import { defineSetUp } from './definitions/set-up.ts';
import { defineSteer } from './definitions/steer.ts';
import { METHOD } from './help.ts';

export function createProgram(dispatch: Dispatch): Command {
  const program = new Command('vralphy', dispatch)
    .description('spec-driven coding, unattended. A task is done only when your checks pass')
    .helpOption('-h, --help', 'print help')
    .helpCommand(false)
    .exitOverride()
    .option('--engine <name>', 'claude (the default), codex, opencode, cursor, or your own')
    .option('--planning-model <model>', 'the model of the main agent, such as opus')
    .option('--executor-model <model>', 'the model of its subagents, such as sonnet')
    .option('--reasoning-effort <level>', 'minimal, low, medium, high, xhigh or max')
    .option('--skills <folder>', 'where the skills are')
    .option('--agents <folder>', 'where the agents are')
    .option('--plan <file>', 'in place of IMPLEMENTATION_PLAN.md')
    .option('--config <file>', 'in place of .vralphy/config.json')
    .option('--verbose', 'show each setting and where it came from')
    .option('--dry-run', 'show what would happen, and change nothing')
    .version(manifest.version, '-V, --version', 'print the version');
  program.example = 'vralphy plan 3 && vralphy build';

  defineMethod(program.commandsGroup(METHOD));
  defineFollow(program.commandsGroup('Follow:'));
  defineSteer(program.commandsGroup('Steer:'));
  defineSetUp(program.commandsGroup('Set up:'));
  defineConnect(program.commandsGroup('Connect:'));
  defineHidden(program);
  return program;
}
