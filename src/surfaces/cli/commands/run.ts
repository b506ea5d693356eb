import { type Command, Option } from 'commander';
import { collect, type Define, lazily } from '../define.ts';
import { HATS_FLAG } from './hats.ts';
import { withLimits } from './method.ts';

const run = lazily(() => import('../run.ts'));
const prompt = lazily(() => import('../run-prompt.ts'));

/** What other tools call our flags. */
const OTHER_SPELLINGS = [
  '--agent <name>',
  '--tool <name>',
  '--model <model>',
  '--countdown <seconds>',
  '--process-timeout <seconds>',
  '--no-output-timeout <seconds>',
  '-v',
];

export function defineRun(program: Command, define: Define): void {
  const command = define(
    program,
    'run [target] [args...]',
    'run a prompt or a RALPH.md in a loop',
    'vralphy run my-ralph "error handling" -n 5',
    run('runCommand'),
  )
    .allowUnknownOption()
    .option('-p, --prompt <text>', 'the prompt, in place of a target')
    .option('-P, --prompt-file <file>', 'a file that holds it, or - for stdin')
    .option('-n, --max-iterations <count>', 'the most iterations to make')
    .option('-c <file>', 'a config file, an rl.config.json or a ralph.yml; or key=value for hats', collect)
    .option(...HATS_FLAG);
  withLoopFlags(command);
  withLimits(command, '-t, ');
  for (const spelling of OTHER_SPELLINGS) command.addOption(plain(spelling).hideHelp());
  define(
    program,
    'scaffold [folder]',
    'write a RALPH.md to start from',
    'vralphy scaffold my-ralph',
    prompt('scaffoldCommand'),
  );
}

/** An option whose name may start with `no-` and still negate nothing. */
function plain(flags: string, summary?: string): Option {
  return Object.assign(new Option(flags, summary), { negate: false });
}

function withLoopFlags(command: Command): void {
  command
    .option('--runs <count>', 'stop after this many successful iterations')
    .option('--until-green', 'stop once the checks pass')
    .option('--check <command>', 'a check, besides those in the config', collect)
    .option('--stop-pattern <regex>', "stop once the agent's answer matches")
    .option('--stop-script <command>', 'stop once this exits 0')
    .option('-s, --stop-on-error', 'stop when the agent fails or times out')
    .option('--on-error <strategy>', 'stop, retry-once or continue')
    .option('--max-attempts <count>', 'the most tries for one iteration (0 for no limit)')
    .option('--retry-base <duration>', 'the wait after a failure, which doubles')
    .option('--retry-cap <duration>', 'the longest such wait')
    .option('-d, --delay <duration>', 'the wait between iterations')
    .option('--commit <when>', 'commit checked work: per-iteration or on-stop')
    .option('--no-commit', 'do not, whatever rl.config.json says')
    .option('--commit-message <template>', 'for when the agent gives none')
    .option('--push', 'let the agent push')
    .option('--name <name>', 'keep a session in .ralph/<name>/')
    .addOption(plain('--no-session', 'keep none for a prompt file'))
    .option('--shared-context', "go on in the engine's last session")
    .option('--permission-mode <mode>', 'bypassPermissions, acceptEdits or yolo')
    .option('--project-dir <folder>', 'work in that folder')
    .option('-l, --log-dir <folder>', "also keep each call's output there")
    .option('--logs-dir <folder>', 'the same, with stdout and stderr apart')
    .option('--heartbeat <duration>', 'how often a pipe hears of progress (0 for never)');
}
