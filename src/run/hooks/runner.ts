import { durationText, gist } from '../../formats/wording.ts';
import type { Journal } from '../../kernel/events.ts';
import type { Hook } from '../../kernel/hook.ts';
import { oneAtATime } from '../../kernel/one-at-a-time.ts';
import { type Exit, supervise } from '../../system/supervise.ts';
import type { RunContext } from '../../workspace/workspace.ts';
import type { HookPorts, Occasion } from './hooks.ts';

const NEVER = new AbortController().signal;

/** Runs hooks one at a time, since all workers' hooks share the project's folder. `facts` go to a hook's stdin. */
export function hookRunner(run: RunContext & Journal, role: string, facts: () => object): HookPorts['run'] {
  const { root, env, redact } = run.setup;
  const inTurn = oneAtATime();

  async function runHook(hook: Hook, occasion: Occasion, signal: AbortSignal): Promise<string | null> {
    const { point, name, timeoutMs } = hook;
    const { task, worker } = occasion;
    const logFile = run.newFile('hook.log');
    const own = { ...run.variables(role, task?.id), VRALPHY_HOOK_POINT: point, VRALPHY_WORKER: worker?.toString() };
    const input = redact(`${JSON.stringify({ hook: point, run: facts(), ...occasion })}\n`);
    run.record({ type: 'hook-started', point, name, task, log: logFile, worker });
    const exit = await supervise(
      { file: '/bin/sh', args: ['-c', `exec >&2; ${hook.run}`], cwd: root, env: { ...env, ...own } },
      { input, logFile, redact, signal, timeoutMs, idleMs: 0 },
    );
    const failure = failureOf(exit, hook);
    run.record({ type: 'hook-finished', point, name, failure, durationMs: exit.durationMs, worker });
    return failure;
  }

  return (hook, occasion, signal) => {
    const ending = signal.aborted ? NEVER : signal;
    return inTurn(() => runHook(hook, occasion, ending));
  };
}

function failureOf({ endedBy, exitCode, stderrTail }: Exit, { timeoutMs }: Hook): string | null {
  if (endedBy === 'timeout') return `timed out after ${durationText(timeoutMs)}`;
  if (endedBy === 'abort') return 'interrupted';
  if (exitCode === 0) return null;
  const lastLine = gist(stderrTail.trimEnd().split('\n').at(-1) ?? '', 200);
  const status = exitCode === null ? 'ended by a signal' : `exit code ${exitCode}`;
  return lastLine ? `${lastLine} (${status})` : status;
}
