import { durationText, gist } from '../../documents/wording.ts';
import type { Journal } from '../../kernel/events.ts';
import type { Hook } from '../../kernel/hook.ts';
import { oneAtATime } from '../../kernel/one-at-a-time.ts';
import type { Environment } from '../../system/command.ts';
import { type Exit, supervise } from '../../system/supervise.ts';
import type { HookPorts, Occasion } from '../../workflows/hooks.ts';
import type { Setup } from '../setup.ts';

const NEVER = new AbortController().signal;

interface HookContext {
  journal: Journal;
  /** The run as it stands, for the hook's stdin. */
  facts(): object;
  env(taskId: string | undefined): Environment;
  logFile(): string;
}

/** Runs hooks one at a time, since all workers' hooks share the project's folder. */
export function hookRunner({ root, env, redact }: Setup, context: HookContext): HookPorts['run'] {
  const { journal } = context;
  const inTurn = oneAtATime();

  async function run(hook: Hook, occasion: Occasion, signal: AbortSignal): Promise<string | null> {
    const { point, name, timeoutMs } = hook;
    const { task, worker } = occasion;
    const logFile = context.logFile();
    const own = { ...context.env(task?.id), VRALPHY_HOOK_POINT: point, VRALPHY_WORKER: worker?.toString() };
    const input = redact(`${JSON.stringify({ hook: point, run: context.facts(), ...occasion })}\n`);
    journal.record({ type: 'hook-started', point, name, task, log: logFile, worker });
    const exit = await supervise(
      { file: '/bin/sh', args: ['-c', `exec >&2; ${hook.run}`], cwd: root, env: { ...env, ...own } },
      { input, logFile, redact, signal, timeoutMs, idleMs: 0 },
    );
    const failure = failureOf(exit, hook);
    journal.record({ type: 'hook-finished', point, name, failure, durationMs: exit.durationMs, worker });
    return failure;
  }

  return (hook, occasion, signal) => {
    const ending = signal.aborted ? NEVER : signal;
    return inTurn(() => run(hook, occasion, ending));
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
