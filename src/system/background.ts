import { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { execa } from 'execa';
import { exitStatus, optionsFor, pidOf } from './child.ts';
import type { Command } from './command.ts';

/**
 * Starts a background process. Its stdin closes when vralphy dies, even of SIGKILL, which is how the process can tell.
 * Its failure is ignored, and it does not keep vralphy from exiting unless `waitForExit` is called.
 */
export function startInBackground(command: Command): { stdin: Writable; waitForExit(): Promise<void> } {
  const subprocess = execa(command.file, command.args, {
    ...optionsFor(command),
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  subprocess.unref();
  if (subprocess.stdin instanceof Socket) subprocess.stdin.unref();
  return {
    stdin: subprocess.stdin.on('error', () => {}),
    async waitForExit() {
      subprocess.ref();
      await subprocess;
    },
  };
}

/**
 * Starts a Node program that will outlive this process and its terminal. Its output is passed on until it ends, or
 * until it sends a message to say that it is under way.
 */
export async function startDetached(
  command: Command,
  output: { stdout: Writable; stderr: Writable },
  interrupt?: AbortSignal,
): Promise<{ message: unknown; pid: number } | { exitCode: number }> {
  const subprocess = execa(command.file, command.args, {
    ...optionsFor(command),
    detached: true,
    stdin: 'ignore',
    buffer: false,
    ipc: true,
  });
  const pid = await pidOf(subprocess);
  subprocess.stdout.pipe(output.stdout, { end: false });
  subprocess.stderr.pipe(output.stderr, { end: false });
  interrupt?.addEventListener('abort', () => subprocess.kill('SIGINT'));
  // It rejects if the program exits without having sent anything.
  const message = await subprocess.getOneMessage().catch(() => undefined);
  if (message === undefined) return { exitCode: exitStatus(await subprocess) };
  // Lets the event loop read what the program wrote just before its message.
  await setImmediate();
  subprocess.stdout.destroy();
  subprocess.stderr.destroy();
  if (subprocess.connected) subprocess.disconnect();
  subprocess.unref();
  return { message, pid };
}
