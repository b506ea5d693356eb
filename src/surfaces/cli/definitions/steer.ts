import { type Command, lazily } from '../command.ts';
import { collect, FOLLOW, JSON_FLAG, TRUST } from '../flags.ts';

const status = lazily(() => import('../handlers/status.ts'));
const edits = lazily(() => import('../handlers/task-edits.ts'));
const control = lazily(() => import('../handlers/control.ts'));
const loops = lazily(() => import('../handlers/loops.ts'));

export function defineSteer(program: Command): void {
  defineTasks(program);
  const live = (usage: string, summary: string, example: string, name: Parameters<typeof control>[0]) =>
    program.define(usage, summary, example, control(name)).option('--run <id>', 'which run, where several are live');
  const steer = 'vralphy steer "Use the existing logger"';
  live('steer <text>', 'put some guidance in the next brief', steer, 'steerCommand').option(
    '--keep',
    'put it in every brief of this run',
  );
  live('pause', 'start nothing new for now', 'vralphy pause', 'pauseCommand');
  live('resume', 'go on after a pause', 'vralphy resume', 'resumeCommand');
  live('stop', 'end the run after the current task', 'vralphy stop --now', 'stopCommand').option(
    '--now',
    'end it at once, keeping the work',
  );
  defineLoops(program);
}

function defineTasks(program: Command): void {
  const answer = 'vralphy tasks answer T9 "Round half up"';
  const tasks = program
    .define('tasks', 'list and edit the tasks in the plan', answer, status('tasksCommand'))
    .option(...JSON_FLAG);
  tasks.define('list', 'list the tasks (the default)', 'vralphy tasks list', status('tasksCommand')).inherits('--json');
  tasks
    .define('show <id>', 'show a task and how its attempts ended', 'vralphy tasks show T3', status('showCommand'))
    .inherits('--json');
  tasks
    .define('add <title>', 'add a task', 'vralphy tasks add "Export to CSV" --after T2', edits('addCommand'))
    .option('--spec <path>', 'its spec, such as specs/auth.md#AC2')
    .option('--after <ids>', 'the tasks that it waits for, with commas', collect)
    .option('--check <command>', 'a command that must pass')
    .option('--note <text>', 'a note for the agent', collect);
  tasks
    .define(
      'import <file>',
      "add a prd.json, ralphy's YAML, a checklist or GitHub issues; - for stdin",
      'gh issue list --json number,title,body,url | vralphy tasks import -',
      edits('importCommand'),
    )
    .option('--again', 'also add items that were imported before and have left the plan');
  tasks
    .define('retry <id>', 'reopen a parked task', 'vralphy tasks retry T3 --from-parked', edits('retryCommand'))
    .option('--from-parked', 'start from its parked work');
  tasks.define('drop <id>', 'take a task out of the plan', 'vralphy tasks drop T3', edits('dropCommand'));
  tasks.define('answer <id> <text>', 'answer a question, and reopen its task', answer, edits('answerCommand'));
  tasks.define('settle <id>', "take a builder's doubts off a task", 'vralphy tasks settle T3', edits('settleCommand'));
}

function defineLoops(program: Command): void {
  const parent = program
    .define('loops', 'list and manage the builds in worktrees', 'vralphy loops merge 3fa', loops('listCommand'))
    .option('--all', 'list removed loops too')
    .option(...JSON_FLAG);
  const verb = (usage: string, summary: string, load: Parameters<Command['define']>[3]) =>
    parent.define(usage, summary, `vralphy loops ${usage.replace(/[<[]loop[>\]]/, '3fa')}`, load);
  verb('list', 'list the loops (the default)', loops('listCommand')).inherits('--all', '--json');
  verb('logs <loop>', 'show what its runs printed', loops('logsCommand'))
    .option(...FOLLOW)
    .inherits('--json');
  verb('history <loop>', 'show its runs, tasks and merges', loops('historyCommand')).inherits('--json');
  verb('diff <loop>', 'show what it has committed', loops('diffCommand'))
    .option('--stat', 'only name the files')
    .inherits('--json');
  verb('attach <loop>', 'open a shell in its worktree', loops('attachCommand'));
  verb('merge <loop>', 'check its commits on this branch, and land them', loops('mergeCommand')).option(...TRUST);
  verb('retry <loop>', 'try a failed merge again', loops('retryCommand')).option(...TRUST);
  verb('stop [loop]', 'stop it, keeping its work', loops('stopCommand')).option('--force', 'kill it at once');
  verb('resume <loop>', 'go on, with the same flags', loops('resumeCommand')).option(...TRUST);
  verb('discard <loop>', 'remove it; a ref keeps its work', loops('discardCommand')).option('--yes', 'do not ask');
  verb('prune', "remove merged loops and idle workers' worktrees", loops('pruneCommand'));
}
