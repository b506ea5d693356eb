import type { Command } from 'commander';
import { collect, type Define, JSON_FLAG, lazily } from '../define.ts';

const follow = lazily(() => import('../follow.ts'));
const edits = lazily(() => import('../task-edits.ts'));
const importing = lazily(() => import('../import.ts'));
const control = lazily(() => import('../control.ts'));

const ANSWER = 'vralphy tasks answer T9 "Round half up"';

export function defineSteer(program: Command, define: Define): void {
  const tasks = define(
    program,
    'tasks',
    'list tasks; show, add, import, retry, drop or answer one',
    ANSWER,
    follow('tasksCommand'),
  )
    .option(...JSON_FLAG)
    .helpCommand(false);
  const task = define.bind(null, tasks);
  task('list', 'list the tasks (the default)', 'vralphy tasks --json', follow('tasksCommand'));
  task('show <id>', 'show a task and how its attempts ended', 'vralphy tasks show T3', follow('showCommand'));
  task('add <title>', 'add a task', 'vralphy tasks add "Export to CSV" --after T2', edits('addCommand'))
    .option('--spec <path>', 'its spec, such as specs/auth.md#AC2')
    .option('--after <ids>', 'the tasks that it waits for, with commas', collect)
    .option('--check <command>', 'a command that must pass')
    .option('--note <text>', 'a note for the agent', collect);
  task(
    'import <file>',
    "add a prd.json, ralphy's YAML, a checklist or GitHub issues; - for stdin",
    'gh issue list --json number,title,body,url | vralphy tasks import -',
    importing('importCommand'),
  ).option('--again', 'also add items that were imported before and have left the plan');
  task('retry <id>', 'reopen a parked task', 'vralphy tasks retry T3 --from-parked', edits('retryCommand')).option(
    '--from-parked',
    'start from its parked work',
  );
  task('drop <id>', 'take a task out of the plan', 'vralphy tasks drop T3', edits('dropCommand'));
  task('answer <id> <text>', 'answer a question, and reopen its task', ANSWER, edits('answerCommand'));

  const live = (usage: string, summary: string, example: string, name: Parameters<typeof control>[0]) =>
    define(program, usage, summary, example, control(name)).option('--run <id>', 'which run, where several are live');
  live(
    'steer <text>',
    'put some guidance in the next brief',
    'vralphy steer "Use the existing logger"',
    'steerCommand',
  ).option('--keep', 'put it in every brief of this run');
  live('pause', 'start nothing new for now', 'vralphy pause', 'pauseCommand');
  live('resume', 'go on after a pause', 'vralphy resume', 'resumeCommand');
  live('stop', 'end the run after the task in hand', 'vralphy stop --now', 'stopCommand').option(
    '--now',
    'end it at once, keeping the work',
  );
}
