import { costOf, INITIAL_STATE, reduce } from '../kernel/state.ts';
import { Hooks } from './hooks/hooks.ts';
import { hookRunner } from './hooks/runner.ts';
import { Notifier } from './notify/notifier.ts';
import type { Opening, Run } from './run.ts';

export interface Reactions {
  hooks: Hooks | null;
  notifier: Notifier;
}

/** Has the user's hooks and notifications follow a run. `null` without any, and for a run that drives no engine. */
export function reactionsTo(run: Run, { workflow, branch, limits, agents }: Opening): Reactions | null {
  const { settings, root, signal } = run.setup;
  if (agents.length === 0 || settings.hooks.length + settings.notify.length === 0) return null;
  let state = INITIAL_STATE;
  const facts = () => ({ id: run.id, workflow, root, branch, tasks: state.tasks, costUsd: costOf(state.spent) });
  const ports = { control: run.control, deadline: limits.until, run: hookRunner(run, workflow, facts) };
  const hooks = settings.hooks.length > 0 ? new Hooks(settings.hooks, ports, signal) : null;
  const notifier = new Notifier(run.setup, run);
  run.listeners.push((entry) => {
    state = reduce(state, entry);
    hooks?.observe(entry);
    notifier.observe(entry, state);
  });
  return { hooks, notifier };
}
