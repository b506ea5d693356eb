import { type Command, lazily } from '../command.ts';

const ci = lazily(() => import('../handlers/ci.ts'));
const hatTasks = lazily(() => import('../handlers/hat-tasks.ts'));
const completions = lazily(() => import('../handlers/completions.ts'));

/** The commands that only scripts run. Each example shows what a user types to get that script. */
export function defineHidden(program: Command): void {
  const example = 'vralphy init --ci github';
  const steps = program.define('ci', '', example);
  steps.define('tasks <branch> <bundle>', 'name the ready tasks, and pack their base', example, ci('tasksCommand'));
  steps.define('enter <branch> <bundle>', 'check out that base', example, ci('enterCommand'));
  steps.define('pack <bundle>', 'pack the commits that were made here', example, ci('packCommand'));
  steps.define('land <folder> <bundle>', "land the tasks' bundles, and pack the result", example, ci('landCommand'));
  program.define('hat-tasks [words...]', '', 'ralph tools task list', hatTasks('hatTasksCommand'));
  program.define('__complete', '', 'vralphy completions zsh', async () => (await completions('completing')())(program));
}
