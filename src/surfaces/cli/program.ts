import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { defineCi, defineLoops } from './loops-commands.ts';

/** One use of a command. Each command's code is loaded only when it is used, which keeps `--help` quick. */
export interface Invoked {
  args: (string | undefined)[];
  // oxlint-disable-next-line typescript/no-explicit-any -- commander's own type for options
  flags: Record<string, any>;
  /** From this call on, SIGINT, SIGTERM and SIGHUP abort the signal in place of ending the process. */
  trapSignals: () => AbortSignal;
}

export type Handler = (invoked: Invoked) => number | Promise<number>;

const JSON_FLAG = ['--json', 'print JSON'] as const;
const FROM_FOLDER = ['--from <folder>', 'work in that folder'] as const;

const method = () => import('./method.ts');
const listings = () => import('./listings.ts');
const follow = () => import('./follow.ts');
const steer = () => import('./steer.ts');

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
    .option('--engine <name>', 'claude (the default), codex or opencode')
    .option('--planning-model <model>', 'model of the main agent, such as opus')
    .option('--executor-model <model>', 'model of its subagents, such as sonnet')
    .option('--reasoning-effort <level>', 'minimal, low, medium, high, xhigh or max')
    .option('--skills <folder>', 'where the skills are')
    .option('--agents <folder>', 'where the agents are')
    .option('--config <file>', 'in place of .vralphy/config.json')
    .option('--verbose', 'show each setting and where it came from')
    .option('--dry-run', 'show what would happen, and change nothing')
    .addHelpText('after', '\nNew here? Run vralphy tutorial: it needs no account or network.');

  const define = (parent: Command, usage: string, summary: string, example: string, load: () => Promise<Handler>) =>
    parent
      .command(usage)
      .description(summary)
      .addHelpText('after', `\nExample:\n  ${example}\n\nvralphy --help lists the flags that every command takes.`)
      .action(async (...given: unknown[]) => {
        const command = given.at(-1) as Command;
        await run(await load(), { args: command.processedArgs, flags: command.optsWithGlobals() });
      });
  const command = define.bind(null, program);

  program.commandsGroup('The method:');
  command('init', 'set up a project', 'vralphy init --engine codex', async () => (await method()).initCommand)
    .option('--no-ai', 'write the guide from the template, with no engine')
    .option('--approve', 'show the guide, and ask before saving it')
    .addOption(new Option('--ci <service>', 'also write a workflow that builds tasks there').choices(['github']))
    .option(...FROM_FOLDER);
  command(
    'spec [topic]',
    'write or refine a spec, in an interview',
    'vralphy spec auth --from notes.md',
    async () => (await method()).specCommand,
  ).option('--from <file>', 'draft it from a PRD or notes, with no interview');
  withLimits(
    command('plan', 'turn the specs into tasks', 'vralphy plan 3', async () => (await method()).planCommand),
  ).argument('[passes]', 'the most passes to make (default: 3)', count);
  withLimits(
    command(
      'build',
      'build, verify and commit each task',
      'vralphy build --budget 40 --until 07:00',
      async () => (await method()).buildCommand,
    ),
  )
    .argument('[attempts]', 'the most attempts to make (default: no limit)', count)
    .option('--push', 'push each verified commit')
    .option('--no-push', 'do not push, whatever the config says')
    .option('--review <when>', 'auto, always, final or never')
    .option('--review-engine <name>', 'the engine that reviews')
    .option('--accept-failures', "accept today's failing tests by name")
    .option('--trust-changes', 'confirm that edits to specs, prompts or config made during the last run are yours')
    .option('--parallel <workers>', 'build this many tasks side by side')
    .option('--economy', 'try each task on the executor model first')
    .option('--task <id>', 'build only this task, and those that it waits for', collect)
    .option('--spec <name>', 'build only the tasks of this spec, and those that they wait for', collect)
    .option('--branch <name>', 'build on this branch, which is made if need be')
    .option('--worktree', 'build on a new branch in a separate worktree');

  program.commandsGroup('Follow:');
  command(
    'status',
    'show the plan and the last run',
    'vralphy status --json',
    async () => (await follow()).statusCommand,
  ).option(...JSON_FLAG);

  program.commandsGroup('Steer:');
  const tasks = command(
    'tasks',
    'list tasks; show, add, retry, drop or answer one',
    'vralphy tasks answer T9 "Round half up"',
    async () => (await follow()).tasksCommand,
  )
    .option(...JSON_FLAG)
    .helpCommand(false);
  const task = define.bind(null, tasks);
  task('list', 'list the tasks (the default)', 'vralphy tasks --json', async () => (await follow()).tasksCommand);
  task(
    'show <id>',
    'show a task and how its attempts ended',
    'vralphy tasks show T3',
    async () => (await follow()).showCommand,
  );
  task(
    'add <title>',
    'add a task',
    'vralphy tasks add "Export to CSV" --after T2',
    async () => (await steer()).addCommand,
  )
    .option('--spec <path>', 'its spec, such as specs/auth.md#AC2')
    .option('--after <ids>', 'the tasks that it waits for, with commas', collect)
    .option('--check <command>', 'a command that must pass')
    .option('--note <text>', 'a note for the agent', collect);
  task(
    'retry <id>',
    'reopen a parked task',
    'vralphy tasks retry T3 --from-parked',
    async () => (await steer()).retryCommand,
  ).option('--from-parked', 'start from its parked work');
  task('drop <id>', 'take a task out of the plan', 'vralphy tasks drop T3', async () => (await steer()).dropCommand);
  task(
    'answer <id> <text>',
    'answer a question, and reopen its task',
    'vralphy tasks answer T9 "Round half up"',
    async () => (await steer()).answerCommand,
  );
  defineLoops(program, define);
  defineCi(program, define);

  program.commandsGroup('Set up:');
  command(
    'doctor',
    'find what would stop a build',
    'vralphy doctor --check engines',
    async () => (await import('./doctor.ts')).doctorCommand,
  )
    .option('--check <name>', 'only config, git, identity, engines, templates, plan, specs, sandbox or checks', collect)
    .option('--strict', 'fail on warnings too')
    .option(...JSON_FLAG);
  command('engines', 'list the engines', 'vralphy engines', async () => (await listings()).enginesCommand).option(
    ...JSON_FLAG,
  );
  command('skills', 'list the skills', 'vralphy --verbose skills', async () => (await listings()).skillsCommand).option(
    ...JSON_FLAG,
  );
  command(
    'agents',
    'list the agents',
    'vralphy agents --agents team/agents',
    async () => (await listings()).agentsCommand,
  ).option(...JSON_FLAG);
  command(
    'tutorial',
    'watch a run, with a scripted stand-in agent',
    'vralphy tutorial',
    async () => (await method()).tutorialCommand,
  );
  command(
    'cleanup',
    "remove vralphy's files from a project",
    'vralphy cleanup --dry-run',
    async () => (await method()).cleanupCommand,
  )
    .option('--force', 'do not ask')
    .option('--remove-specs', 'remove specs/ too')
    .option(...FROM_FOLDER);
  return program;
}

function withLimits(command: Command): Command {
  return command
    .option('--budget <dollars>', 'stop once this much is spent')
    .option('--max-tokens <count>', 'stop once this many are used, such as 2m')
    .option('--until <time>', 'stop at this local time, such as 07:00')
    .option('--timeout <duration>', 'the longest engine call (default: 2h; 0 for none)')
    .option('--idle-timeout <duration>', 'the longest silence (default: 30m; 0 for none)')
    .option('--sandbox <mode>', 'auto, on or off');
}

function count(text: string): string {
  if (/^0*[1-9]\d{0,8}$/.test(text)) return text;
  throw new InvalidArgumentError('It must be a whole number from 1 up.');
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
