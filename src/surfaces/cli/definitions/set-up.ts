import { Argument, Option } from 'commander';
import { type Command, lazily } from '../command.ts';
import { collect, count, FROM_FOLDER, HATS_FLAG, JSON_FLAG, withChoices } from '../flags.ts';

const setup = lazily(() => import('../handlers/setup.ts'));
const listings = lazily(() => import('../handlers/listings.ts'));
const hats = lazily(() => import('../handlers/hats.ts'));
const memory = lazily(() => import('../handlers/memory.ts'));
const run = lazily(() => import('../handlers/run.ts'));
const completions = lazily(() => import('../handlers/completions.ts'));

const DOCTOR_CHECKS =
  'only config, git, identity, engines, templates, plan, specs, sandbox, browser, hooks, notify, build or checks';

export function defineSetUp(program: Command): void {
  program
    .define('doctor', 'find what would stop a build', 'vralphy doctor --check engines', setup('doctorCommand'))
    .option('--check <name>', DOCTOR_CHECKS, collect)
    .option('--live', 'pay for one tiny call, and print a summary for a bug report')
    .option('--strict', 'fail on warnings too')
    .option(...JSON_FLAG);
  program.define('engines', 'list the engines', 'vralphy engines', listings('enginesCommand')).option(...JSON_FLAG);
  program
    .define('skills', 'list the skills, or show one', 'vralphy skills --verbose', listings('skillsCommand'))
    .option(...JSON_FLAG)
    .define('show <name>', "show a skill's whole file", 'vralphy skills show testing', listings('showSkillCommand'))
    .inherits('--json');
  program
    .define('agents', 'list the agents', 'vralphy agents --agents team/agents', listings('agentsCommand'))
    .option(...JSON_FLAG);
  defineHats(program);
  defineMemory(program);
  const validate = ['list the hooks, and find their faults', 'vralphy hooks validate', setup('hooksCommand')] as const;
  program
    .define('hooks', ...validate)
    .option(...JSON_FLAG)
    .define('validate', ...validate)
    .inherits('--json');
  program.define(
    'scaffold [folder]',
    'write a RALPH.md to start from',
    'vralphy scaffold docs',
    run('scaffoldCommand'),
  );
  program.define('tutorial', 'watch a run, with a scripted agent', 'vralphy tutorial', setup('tutorialCommand'));
  const install = 'eval "$(vralphy completions bash)"';
  program
    .define('completions', 'print a script for Tab completion', install, completions('scriptCommand'))
    .addArgument(
      withChoices(new Argument('<shell>', 'bash, zsh, fish or powershell'), ['bash', 'zsh', 'fish', 'powershell']),
    );
  program
    .define('cleanup', "remove vralphy's files from a project", 'vralphy cleanup --dry-run', setup('cleanupCommand'))
    .option('--force', 'do not ask')
    .option('--remove-specs', 'remove specs/ too')
    .option(...FROM_FOLDER);
}

function defineHats(program: Command): void {
  const formats = 'text json mermaid table unicode ascii compact'.split(' ');
  const parent = program
    .define('hats', 'list the hats, or the built-in sets', 'vralphy hats -H builtin:review', hats('listCommand'))
    .option(...HATS_FLAG)
    .option('-c <source>', 'a file in place of ralph.yml, or key=value', collect)
    .addOption(withChoices(new Option('--format <format>', 'json, or mermaid for a graph'), formats))
    .option(...JSON_FLAG);
  const verb = (usage: string, summary: string, words: string, name: Parameters<typeof hats>[0] & `${string}Command`) =>
    parent.define(usage, summary, `vralphy hats ${words}`, hats(name)).inherits('--hats', '-c', '--format', '--json');
  verb('list', 'list the hats (the default)', 'list -H builtin:review', 'listCommand');
  verb('show <hat>', 'show a hat', 'show critic -H builtin:code-assist', 'showCommand');
  verb('validate', 'find the faults in the files, with no engine', 'validate -H hats.yml', 'validateCommand');
  verb('graph', 'draw which event leads to which hat', 'graph --format mermaid', 'graphCommand');
}

function defineMemory(program: Command): void {
  const parent = program
    .define('memory', 'keep lessons for later agents', 'vralphy memory search dates', memory('listCommand'))
    .option('-t, --type <type>', 'pattern, decision, fix or context')
    .option('--tags <tags>', 'its tags, with commas')
    .option(...JSON_FLAG)
    // ralph-orchestrator's hats pass it.
    .addOption(new Option('--format <format>').hideHelp());
  const verb = (usage: string, summary: string, words: string, name: Parameters<typeof memory>[0]) =>
    parent.define(usage, summary, `vralphy memory ${words}`, memory(name)).inherits('--json', '--format');
  const filtering = (...definition: Parameters<typeof verb>) =>
    verb(...definition)
      .inherits('--type', '--tags')
      .option('--recent <days>', 'only those of the last days', count('--recent'));
  verb('add <text...>', 'add a lesson', 'add "Tests need TZ=UTC" -t fix --tags dates', 'addCommand')
    .inherits('--type', '--tags')
    .takesText();
  filtering('search [words...]', 'find the lessons with these words', 'search dates', 'searchCommand');
  filtering('list', 'list the lessons (the default)', 'list -t fix --last 5', 'listCommand').option(
    '--last <count>',
    'only the newest',
    count('--last'),
  );
  verb('show <id>', 'show a lesson', 'show mem-1798884000-a1b2', 'showCommand');
  verb('delete <id>', 'delete a lesson', 'delete a1b2', 'deleteCommand');
  filtering('prime [topic...]', 'print lessons as a brief has them', 'prime login', 'primeCommand').option(
    '--budget <tokens>',
    'about this many at most (default: 2000; 0 for all)',
    (text) => (text === '0' ? text : count('--budget')(text)),
  );
}
