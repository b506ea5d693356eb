import type { Writable } from 'node:stream';
import type { CwdAndEnv, View } from '../../config/session.ts';
import { startDetached } from '../../system/background.ts';

type Detached = { runId: string; pid: number | undefined } | { exitCode: number };

/** Runs vralphy with these arguments in the background. It returns once the run has begun, or has been refused. */
export async function detach(
  { cwd, env }: CwdAndEnv,
  args: readonly string[],
  output: { stdout: Writable; stderr: Writable },
  interrupt?: AbortSignal,
): Promise<Detached> {
  const command = { file: process.execPath, args: [...process.execArgv, process.argv[1] ?? '', ...args], cwd, env };
  const started = await startDetached(command, output, interrupt);
  return 'exitCode' in started ? started : { runId: String(started.message), pid: started.pid };
}

/** For a process that `detach` started: a view that also tells the parent process when the run has begun. */
export function releasingParent(view: View): View {
  return {
    ...view,
    show(entry) {
      view.show(entry);
      if (entry.type === 'run-started' && process.connected) process.send?.(entry.header.runId, () => {});
    },
  };
}
