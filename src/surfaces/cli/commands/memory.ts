import { type Command, Option } from 'commander';
import { type Define, JSON_FLAG, lazily } from '../define.ts';

const memory = lazily(() => import('../memory.ts'));

export function defineMemory(program: Command, define: Define): void {
  const parent = define(program, 'memory', 'keep lessons for later agents', 'vralphy memory', memory('listCommand'))
    .option('-t, --type <type>', 'pattern, decision, fix or context')
    .option('--tags <tags>', 'with commas between them')
    .option(...JSON_FLAG)
    // ralph-orchestrator's hats pass it.
    .addOption(new Option('--format <format>').hideHelp())
    .configureHelp({ showGlobalOptions: true })
    .helpCommand(false);
  const verb = define.bind(null, parent);
  const RECENT = ['--recent <days>', 'only those of the last days'] as const;
  verb(
    'add <text...>',
    'add a lesson',
    'vralphy memory add "Tests need TZ=UTC" -t fix --tags dates',
    memory('addCommand'),
  )
    // A lesson may start with a dash, as a list does.
    .allowUnknownOption();
  verb(
    'search [words...]',
    'find the lessons with these words',
    'vralphy memory search dates',
    memory('searchCommand'),
  ).option(...RECENT);
  verb('list', 'list the lessons (the default)', 'vralphy memory list -t fix --last 5', memory('listCommand'))
    .option('--last <count>', 'only the newest')
    .option(...RECENT);
  verb('show <id>', 'show one lesson', 'vralphy memory show mem-1798884000-a1b2', memory('showCommand'));
  verb('delete <id>', 'delete a lesson', 'vralphy memory delete a1b2', memory('deleteCommand'));
  verb('prime [topic...]', 'print lessons as a brief has them', 'vralphy memory prime login', memory('primeCommand'))
    .option('--budget <tokens>', 'at most about this many tokens; 2000 by default, 0 for all')
    .option(...RECENT);
}
