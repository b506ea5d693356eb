import { Option } from 'commander';
import { UserError } from '../../../errors.ts';
import { type Command, lazily } from '../command.ts';
import { collect, FOLLOW, FROM_FOLDER, JSON_EVENTS, JSON_FLAG } from '../flags.ts';

const logs = lazily(() => import('../handlers/logs.ts'));
const control = lazily(() => import('../handlers/control.ts'));
const mcp = lazily(() => import('../handlers/mcp.ts'));
const bot = lazily(() => import('../handlers/bot.ts'));
const scenario = lazily(() => import('../handlers/scenario.ts'));

export function defineConnect(program: Command): void {
  program
    .define('events [run]', "print a run's journal", 'vralphy events --json -f', logs('eventsCommand'))
    .option(...FOLLOW)
    .option(...JSON_EVENTS);
  const emit = 'vralphy emit build.done "Added the login form"';
  program
    .define('emit <topic> [payload...]', 'for an agent in a hat: emit an event', emit, control('emitCommand'))
    .option('--payloads', 'start a wave: one worker for each payload that follows')
    .option('-j, --json', 'refuse a payload that is not JSON')
    .option('--ts <time>', "the event's timestamp")
    .takesText();
  const question = 'vralphy ask "Keep the v1 API, or drop it?" --timeout 3m';
  program
    .define('ask <question>', 'for an agent: ask the user, and wait', question, control('askCommand'))
    .option('--timeout <duration>', 'how long to wait (default: 5m, at most 9m)');
  const register = 'claude mcp add vralphy -- vralphy mcp serve';
  program
    .define('mcp', 'watch and steer from an MCP client', register)
    .define('serve', 'serve the tools on stdin and stdout', register, mcp('serveCommand'))
    .option(...FROM_FOLDER);
  defineBot(program);
  defineScenarioTools(program);
}

function defineScenarioTools(program: Command): void {
  const serve = "vralphy serve --start 'npm start' -- node check.mjs";
  const browse = "vralphy browse --start 'npm start' sign-in.mjs";
  const commands = [
    program.define('serve <command...>', 'run a command while your product is up', serve, scenario('serveCommand')),
    program.define('browse <script>', 'run a script on its page, in a browser', browse, scenario('browseCommand')),
  ];
  for (const command of commands)
    command
      .option('--start <command>', 'starts the product on $PORT; may be repeated', collect)
      .option('--static <folder>', 'serve the files of that folder')
      .option('--url <url>', 'where a product with a fixed port answers; may be repeated', collect)
      .option('--timeout <duration>', 'for the product to start, and for a script (default: 60s)')
      .hook('preAction', () => {
        if (command.optsWithGlobals().dryRun)
          throw new UserError(`${command.path} has no dry run.`, 'Leave out --dry-run.');
      });
}

function defineBot(program: Command): void {
  const parent = program.define('bot', 'watch and steer from Telegram', 'vralphy bot onboard');
  const verb = (name: string, summary: string, handler: Parameters<typeof bot>[0]) =>
    parent.define(name, summary, `vralphy bot ${name}`, bot(handler));
  verb('onboard', 'pair a bot with your chat, by a one-time code', 'onboardCommand').option(
    '--no-save-token',
    'leave the token in the environment only',
  );
  verb('status', 'show the pairing, and whether Telegram answers', 'statusCommand').option(...JSON_FLAG);
  verb('test', 'send a message to the paired chat', 'testCommand');
  verb('daemon', 'keep the bot listening between runs', 'daemonCommand').addOption(
    new Option('--for-run <id>', 'end with that run, which starts this itself').hideHelp(),
  );
}
