import { type Command, Option } from 'commander';
import { type Define, JSON_FLAG, lazily } from '../define.ts';

const follow = lazily(() => import('../follow.ts'));
const reporting = lazily(() => import('../report.ts'));
const logs = lazily(() => import('../logs.ts'));

const FOLLOW = ['-f, --follow', 'go on until the run ends'] as const;

export function defineFollow(program: Command, define: Define): void {
  define(program, 'status', 'show the plan and the last run', 'vralphy status --json', follow('statusCommand')).option(
    ...JSON_FLAG,
  );
  define(program, 'logs [task]', 'read what agents did and checks printed', 'vralphy logs -f', logs('logsCommand'))
    .option(...FOLLOW)
    .option('--run <id>', 'which run (default: the live one, else the newest)')
    .option('--json', 'print each passage whole, as one line of JSON');
  define(program, 'events [run]', "print a run's journal", 'vralphy events --json -f', logs('eventsCommand'))
    .option(...FOLLOW)
    .option('--json', 'print every event, as one line of JSON');
  define(
    program,
    'report [run]',
    'what a build proved, and what needs you',
    'vralphy report --all',
    reporting('reportCommand'),
  )
    .option('--all', 'sum up all the builds that are kept')
    .addOption(new Option('--pr', 'open or update a draft pull request with it').conflicts(['all', 'json']))
    .option(...JSON_FLAG);
}
