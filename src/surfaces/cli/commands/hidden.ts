import type { Command } from '../command.ts';
import { lazily } from '../define.ts';

const ci = lazily(() => import('../ci.ts'));
const hatTasks = lazily(() => import('../hat-tasks.ts'));
const completions = lazily(() => import('../completions.ts'));

/** The commands that only scripts run. Each example is what brings its script about. */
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
