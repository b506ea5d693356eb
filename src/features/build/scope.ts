import { basename } from 'node:path';
import type { BuildOptions, View } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { listed } from '../../formats/wording.ts';
import { findTask } from '../../plan/find-task.ts';
import { isNamed, withPrerequisites } from '../../plan/order.ts';
import type { Plan } from '../../plan/parse.ts';

/** The ids that `--task` and `--spec` choose, with the unfinished tasks that those wait for; `null` for all. */
export function scopeOf(plan: Plan, { tasks = [], specs = [] }: BuildOptions, view: View): Set<string> | null {
  if (tasks.length + specs.length === 0) return null;
  const chosen = [
    ...tasks
      .flatMap((ids) => ids.split(','))
      .map((id) => findTask(plan, id.trim()))
      .filter(isNamed)
      .map(({ id }) => id),
    ...specs.flatMap((name) => citing(plan, name)),
  ];
  const scope = withPrerequisites(plan, chosen);
  const prerequisites = [...scope].slice(new Set(chosen).size);
  if (prerequisites.length > 0) view.say('note', `Also building what those wait for: ${listed(prerequisites)}.`);
  return scope;
}

function citing(plan: Plan, name: string): string[] {
  const keyOf = (path: string) => path.replace(/^(\.\/)?specs\/|\.\w+$/g, '').toLowerCase();
  const isIt = ({ path }: { path: string }) => [keyOf(path), basename(keyOf(path))].includes(keyOf(name));
  const tasks = plan.tasks.filter(({ specs }) => specs.some(isIt));
  if (tasks.length > 0) return tasks.filter(isNamed).map(({ id }) => id);
  const cited = [...new Set(plan.tasks.flatMap(({ specs }) => specs.map(({ path }) => keyOf(path))))];
  throw new UserError(
    `No task cites the spec "${name}".`,
    cited.length > 0
      ? `The plan cites: ${listed(cited, 20)}.`
      : 'Run vralphy plan, which gives tasks their spec: lines.',
  );
}
