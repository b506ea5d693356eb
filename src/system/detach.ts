import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';
import { exitStatus, ownSession } from './child.ts';
import type { Command } from './command.ts';

/**
 * Starts a Node program that will outlive this process and its terminal. Its output is passed on until it sends a
 * message, which says that it is under way, or until it ends.
 */
export function startDetached(
  command: Command,
  output: { stdout: Writable; stderr: Writable },
  interrupt?: AbortSignal,
): Promise<{ message: unknown; pid: number | undefined } | { exitCode: number }> {
  const child = spawn(command.file, command.args, { ...ownSession(command), stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  child.stdout?.pipe(output.stdout, { end: false });
  child.stderr?.pipe(output.stderr, { end: false });
  interrupt?.addEventListener('abort', () => child.kill('SIGINT'));
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('close', (code, signal) => resolve({ exitCode: exitStatus(code, signal) }));
    child.once('message', (message) => {
      // Once what it wrote just before has been read.
      setImmediate(() => {
        for (const pipe of [child.stdout, child.stderr]) pipe?.destroy();
        if (child.connected) child.disconnect();
        child.unref();
        resolve({ message, pid: child.pid });
      });
    });
  });
}
