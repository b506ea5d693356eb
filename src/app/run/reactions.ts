import type { Journal, JournalEntry, RunHeader } from '../../kernel/events.ts';
import { costOf, INITIAL_STATE, reduce } from '../../kernel/state.ts';
import type { Environment } from '../../system/command.ts';
import type { Control } from '../../workflows/control.ts';
import { Hooks } from '../../workflows/hooks.ts';
import { hookRunner } from '../hooks/runner.ts';
import { Notifier } from '../notify/notifier.ts';
import type { Setup } from '../setup.ts';

interface ReactingRun extends Journal {
  id: string;
  control: Control;
  variables(role: string, taskId?: string): Environment;
  newFile(name: string): string;
}

export interface Reactions {
  hooks: Hooks | null;
  observe: (entry: JournalEntry) => void;
  close(): Promise<void>;
}

/** The user's hooks and notifications. `null` without any, and for a run that drives no engine, such as a merge. */
export function reactionsTo(
  run: ReactingRun,
  { workflow, branch, limits, agents }: Pick<RunHeader, 'workflow' | 'branch' | 'limits' | 'agents'>,
  setup: Setup,
): Reactions | null {
  const { settings, root } = setup;
  if (agents.length === 0 || settings.hooks.length + settings.notify.length === 0) return null;
  let state = INITIAL_STATE;
  const runHook = hookRunner(setup, {
    journal: run,
    facts: () => ({ id: run.id, workflow, root, branch, tasks: state.tasks, costUsd: costOf(state.spent) }),
    env: (taskId) => run.variables(workflow, taskId),
    logFile: () => run.newFile('hook.log'),
  });
  const ports = { control: run.control, deadline: limits.until, run: runHook };
  const signal = AbortSignal.any([setup.signal, run.control.signal]);
  const hooks = settings.hooks.length > 0 ? new Hooks(settings.hooks, ports, signal) : null;
  const notifier = new Notifier(setup, run);
  return {
    hooks,
    observe(entry) {
      state = reduce(state, entry);
      hooks?.observe(entry);
      notifier.observe(entry, state);
    },
    close: () => notifier.close(),
  };
}
