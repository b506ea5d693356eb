import { Command, Option } from 'commander';
import { collect, type Define, JSON_FLAG, lazily } from '../define.ts';

const hats = lazily(() => import('../hats.ts'));
const emit = lazily(() => import('../emit.ts'));
const tasks = lazily(() => import('../hat-tasks.ts'));

export const HATS_FLAG = ['-H, --hats <source>', 'a hats file, or builtin:NAME (see vralphy hats)'] as const;

export function defineHats(program: Command, define: Define): void {
  const LIST = ['list the hats, or the built-in sets', 'vralphy hats -H builtin:review', hats('listCommand')] as const;
  const parent = define(program, 'hats', ...LIST)
    .option(...HATS_FLAG)
    .option('-c <source>', 'a file in place of ralph.yml, or key=value', collect)
    .option(...JSON_FLAG)
    .addOption(
      new Option('--format <format>', 'json, or for a graph, mermaid').choices(
        'text json mermaid table unicode ascii compact'.split(' '),
      ),
    )
    .helpCommand(false);
  const command = (...args: [string, string, string, Parameters<Define>[4]]) =>
    define(parent, ...args).addHelpText('after', 'vralphy hats --help lists -H, -c, --json and --format.');
  command('list', ...LIST);
  command('show <hat>', 'show one hat', 'vralphy hats show critic -H builtin:code-assist', hats('showCommand'));
  command('validate', 'check the files, with no engine', 'vralphy hats validate -H hats.yml', hats('validateCommand'));
  command('graph', 'draw which event leads to which hat', 'vralphy hats graph --format mermaid', hats('graphCommand'));
}

export function defineEmit(program: Command, define: Define): void {
  const example = "vralphy emit build.done 'Added the login form'";
  define(program, 'emit <topic> [payload...]', 'for an agent in a hat: hand over', example, emit('emitCommand'))
    .option('--payloads', 'start a wave: one worker for each payload that follows')
    .option('-j, --json', 'refuse a payload that is not JSON')
    .option('--ts <time>', "the event's timestamp")
    // A payload may start with a dash, as a list does.
    .allowUnknownOption();
  const ABOUT = ['what ralph tools task runs', 'ralph tools task list', tasks('hatTasksCommand')] as const;
  program.addCommand(define(new Command(), 'hat-tasks [words...]', ...ABOUT).copyInheritedSettings(program), {
    hidden: true,
  });
}
