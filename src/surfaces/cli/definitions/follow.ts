import { type Command, lazily } from '../command.ts';
import { FOLLOW, JSON_FLAG, TRUST } from '../flags.ts';

const status = lazily(() => import('../handlers/status.ts'));
const logs = lazily(() => import('../handlers/logs.ts'));
const report = lazily(() => import('../handlers/report.ts'));
const review = lazily(() => import('../handlers/review.ts'));
const web = lazily(() => import('../handlers/web.ts'));

export function defineFollow(program: Command): void {
  program
    .define('status', 'show the plan and the last run', 'vralphy status --json', status('statusCommand'))
    .option(...JSON_FLAG);
  program
    .define('logs [task]', 'read what agents did and checks printed', 'vralphy logs -f', logs('logsCommand'))
    .option(...FOLLOW)
    .option('--run <id>', 'which run (default: the live one, else the newest)')
    .option('--json', 'print each passage whole, as one line of JSON');
  program
    .define('report [run]', 'show what a run proved, and what needs you', 'vralphy report', report('reportCommand'))
    .option('--all', 'sum up all the runs that are kept')
    .option('--pr', 'open or update a draft pull request with it')
    .option(...JSON_FLAG)
    .refusesTogether('pr', ['all', 'json']);
  defineReview(program);
  program
    .define('web', 'watch and steer from a browser', 'vralphy web --port 4000', web('webCommand'))
    .option('--port <number>', 'listen on this port of 127.0.0.1 (default: any free one)');
}

function defineReview(program: Command): void {
  const parent = program
    .define('review [run]', "go through a run's tasks, riskiest first", 'vralphy review', review('reviewCommand'))
    .option('--list', 'list the tasks, even in a terminal')
    .option('--run <id>', 'the run that landed the task (default: the newest)')
    .option(...TRUST)
    .option(...JSON_FLAG);
  parent
    .define('show <id>', "show a task's diff and evidence", 'vralphy review show T3', review('showCommand'))
    .inherits('--run', '--json');
  parent.define('accept <id>', 'accept a task', 'vralphy review accept T3', review('acceptCommand')).inherits('--run');
  parent
    .define('drop <id>', 'revert a task, and reopen it', 'vralphy review drop T3', review('dropCommand'))
    .inherits('--run', '--trust-changes');
  const redo = 'vralphy review redo T3 "Use the existing logger"';
  parent
    .define('redo <id> <comment>', 'drop a task, with a comment for the next attempt', redo, review('redoCommand'))
    .inherits('--run', '--trust-changes');
}
