import type { Command } from 'commander';
import { type Define, type Handler, lazily, TRUST } from '../define.ts';

const reading = lazily(() => import('../loops.ts'));
const managing = lazily(() => import('../loops-manage.ts'));
const inCi = lazily(() => import('../ci.ts'));

export function defineLoops(program: Command, define: Define): void {
  const loops = define(
    program,
    'loops',
    'list and manage the builds in worktrees',
    'vralphy loops merge 3fa',
    reading('listCommand'),
  )
    .option('--all', 'list removed loops too')
    .option('--json', 'print JSON')
    .helpCommand(false);
  const verb = (usage: string, summary: string, load: () => Promise<Handler>) =>
    define(loops, usage, summary, `vralphy loops ${usage.replace(/[<[]loop[>\]]/, '3fa')}`, load);
  verb('list', 'list the loops; name one by its branch, its id or the start of that', reading('listCommand'));
  verb('logs <loop>', 'show what its runs printed', reading('logsCommand')).option('--follow', 'go on while it runs');
  verb('history <loop>', 'show its runs, tasks and merges', reading('historyCommand'));
  verb('diff <loop>', 'show what it has committed', reading('diffCommand')).option('--stat', 'only name the files');
  verb('attach <loop>', 'open a shell in its worktree', managing('attachCommand'));
  verb('merge <loop>', 'check its commits on this branch, and land them', managing('mergeCommand')).option(...TRUST);
  verb('retry <loop>', 'try a failed merge again', managing('retryCommand')).option(...TRUST);
  verb('stop [loop]', 'stop it, keeping its partial work', managing('stopCommand')).option(
    '--force',
    'kill it at once',
  );
  verb('resume <loop>', 'go on, with the same options', managing('resumeCommand')).option(...TRUST);
  verb('discard <loop>', 'remove it, keeping its work under a ref', managing('discardCommand')).option(
    '--yes',
    'do not ask',
  );
  verb('prune', "remove merged loops and idle workers' worktrees", managing('pruneCommand'));
}

/** The steps of the workflow that `init --ci` writes, which people have no need to run. */
export function defineCi(program: Command, define: Define): void {
  const ci = program.command('ci', { hidden: true }).description('the steps of a CI workflow').helpCommand(false);
  const step = (usage: string, summary: string, load: () => Promise<Handler>) =>
    define(ci, usage, summary, 'see the workflow that vralphy init --ci github writes', load);
  step('tasks <branch> <bundle>', 'name the ready tasks, and pack the commit to start from', inCi('tasksCommand'));
  step('enter <branch> <bundle>', 'check out the commit to start from', inCi('enterCommand'));
  step('pack <bundle>', 'pack the commits that were made here', inCi('packCommand'));
  step('land <folder> <bundle>', "land the tasks' bundles, and pack the result", inCi('landCommand'));
}
