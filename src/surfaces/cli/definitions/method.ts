import { Option } from 'commander';
import { type Command, lazily } from '../command.ts';
import { collect, count, FROM_FOLDER, HATS_FLAG, JSON_EVENTS, TRUST, withChoices } from '../flags.ts';

const setup = lazily(() => import('../handlers/setup.ts'));
const build = lazily(() => import('../handlers/build.ts'));
const run = lazily(() => import('../handlers/run.ts'));

const FIX_EXAMPLE = 'vralphy fix "Reject empty passwords"';

/** What other tools call the flags of `run`. */
const OTHER_SPELLINGS = [
  '--agent <name>',
  '--tool <name>',
  '--model <model>',
  '--countdown <seconds>',
  '--process-timeout <seconds>',
  '--no-output-timeout <seconds>',
  '-v',
];

export function defineMethod(program: Command): void {
  program
    .define('init', 'set up a project', 'vralphy init --engine codex', setup('initCommand'))
    .option('--no-ai', 'write the guide with no engine, from a template')
    .option('--approve', 'show the guide, and ask before saving it')
    .addOption(withChoices(new Option('--ci <service>', 'also write a CI workflow, for github'), ['github']))
    .option('--ci-source <address>', 'where that workflow installs vralphy from')
    .option(...FROM_FOLDER);
  program
    .define('spec [topic]', 'write or refine a spec, in an interview', 'vralphy spec auth', setup('specCommand'))
    .option('--from <file>', 'draft it from a PRD or notes, with no interview');
  withLimits(
    program
      .define('plan', 'turn the specs into tasks', 'vralphy plan 3', build('planCommand'))
      .argument('[passes]', 'the most passes to make (default: 3)', count('<passes>'))
      .option(...JSON_EVENTS),
  );
  withLimits(defineBuild(program));
  withLimits(
    program
      .define('fix <text...>', 'make one change, with no spec or plan', FIX_EXAMPLE, build('fixCommand'))
      .option('--check <command>', "a check, besides the project's", collect)
      .option('--branch <name>', 'on this branch, which is made if need be')
      .option('--pr', 'on a new branch, with a draft pull request')
      .option(...JSON_EVENTS),
  );
  withLimits(
    program
      .define('verify [spec]', 'examine the code against its specs', 'vralphy verify auth', build('verifyCommand'))
      .option('--no-ai', 'call no engine, and run the exams that exist')
      .option('--review-engine <name>', 'the engine that examines')
      .option(...JSON_EVENTS),
  );
  withLimits(defineRun(program), '-t, ');
}

function defineBuild(program: Command): Command {
  return program
    .define('build', 'build, check and commit each task', 'vralphy build --until 07:00', build('buildCommand'))
    .argument('[attempts]', 'the most attempts to make (default: no limit)', count('<attempts>'))
    .optionsGroup('What to build:')
    .option('--task <id>', 'only this task, and those that it waits for', collect)
    .option('--spec <name>', "only this spec's tasks, and those they wait for", collect)
    .optionsGroup('Where the work goes:')
    .option('--branch <name>', 'on this branch, which is made if need be')
    .option('--worktree', 'on a new branch, in a separate worktree')
    .option('--pr', 'on a new branch, with a draft pull request')
    .option('--push', 'push each verified commit')
    .option('--no-push', 'do not push, whatever the config says')
    .optionsGroup('What may land:')
    .option('--review <when>', 'auto, always, final or never')
    .option('--review-engine <name>', 'the engine that reviews and examines')
    .option('--exam', 'have each spec examined, whatever the config says')
    .option('--no-exam', 'have no spec examined')
    .option('--accept-failures', "accept today's failing tests by name")
    .option(...TRUST)
    .optionsGroup('How it runs:')
    .option('--parallel <workers>', 'build this many tasks side by side')
    .option('--in-place', 'work in this checkout, not in a worktree')
    .option('--economy', 'try each task on the executor model first')
    .option('--detach', 'go on in the background')
    .option(...JSON_EVENTS);
}

function defineRun(program: Command): Command {
  const example = 'vralphy run --prompt "Make the tests pass" --until-green -n 5';
  const command = program
    .define('run [target] [args...]', 'repeat a prompt or a RALPH.md, with no plan', example, run('runCommand'))
    .allowUnknownOption()
    .optionsGroup('What to run:')
    .option('-p, --prompt <text>', 'the prompt, in place of a target')
    .option('-P, --prompt-file <file>', 'a file that holds it, or - for stdin')
    .option(...HATS_FLAG)
    .option('-c <file>', 'a config, an rl.config.json or a ralph.yml; or key=value for hats', collect)
    .option('--project-dir <folder>', 'work in that folder')
    .option('--permission-mode <mode>', 'bypassPermissions, acceptEdits or yolo')
    .option('--shared-context', "go on in the engine's last session")
    .optionsGroup('When to stop:')
    .option('-n, --max-iterations <count>', 'after this many iterations')
    .option('--runs <count>', 'after this many successful ones')
    .option('--until-green', 'once the checks pass')
    .option('--check <command>', 'a check, besides those in the config', collect)
    .option('--stop-pattern <regex>', "once the agent's answer matches")
    .option('--stop-script <command>', 'once this exits 0')
    .option('-s, --stop-on-error', 'when the agent fails or times out')
    .optionsGroup('Between calls:')
    .option('--on-error <strategy>', 'stop, retry-once or continue')
    .option('--max-attempts <count>', 'the most for one iteration (0 for no limit)')
    .option('--retry-base <duration>', 'the wait after a failure, which doubles')
    .option('--retry-cap <duration>', 'the longest such wait')
    .option('-d, --delay <duration>', 'the wait between iterations')
    .optionsGroup('Commits:')
    .option('--commit <when>', 'per-iteration or on-stop')
    .option('--no-commit', 'make none, whatever rl.config.json says')
    .option('--commit-message <template>', 'for when the agent gives none')
    .option('--push', 'let the agent push')
    .optionsGroup('Records:')
    .option('--name <name>', 'keep a session in .ralph/<name>/')
    .addOption(literalOption('--no-session', 'keep none for a prompt file'))
    .option('-l, --log-dir <folder>', "also keep each call's output there")
    .option('--logs-dir <folder>', 'the same, with stdout and stderr apart')
    .option('--heartbeat <duration>', 'how often a pipe hears of progress (default: 1m; 0 for never)')
    .option(...JSON_EVENTS);
  for (const spelling of OTHER_SPELLINGS) command.addOption(literalOption(spelling).hideHelp());
  return command;
}

/** Commander takes `--no-x` for the negation of `--x`. This makes it a flag in its own right. */
function literalOption(flags: string, summary?: string): Option {
  return Object.assign(new Option(flags, summary), { negate: false });
}

function withLimits(command: Command, shortTimeout = ''): void {
  command
    .optionsGroup('Limits:')
    .option('--budget <dollars>', 'stop once this much is spent')
    .option('--max-tokens <count>', 'stop once this many are used, such as 2m')
    .option('--max-usage <percent>', 'wait for the reset at this share of a subscription')
    .option('--until <time>', 'stop at this local time, such as 07:00')
    .option(`${shortTimeout}--timeout <duration>`, 'the longest call (default: 2h; 0 for none)')
    .option('--idle-timeout <duration>', 'the longest silence (default: 30m; 0 for none)')
    .option('--sandbox <mode>', 'auto, on or off');
}
