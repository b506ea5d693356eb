import { execa } from 'execa';
import { exitStatus, optionsFor } from './child.ts';
import type { Command } from './command.ts';
import { processTable } from './processes/table.ts';

const KEYBOARD_SIGNALS = ['SIGINT', 'SIGQUIT'] as const;

/** Whether this process may read the keyboard. The terminal suspends a background job that tries to. */
export function isInForeground(): boolean {
  return processTable.find(process.pid)?.isInForeground ?? false;
}

/** Runs a program on vralphy's terminal and gives its exit status. While it runs, vralphy ignores Ctrl+C. */
export async function runInteractive(command: Command): Promise<number> {
  const restorers = KEYBOARD_SIGNALS.map(ignoreSignal);
  // With `cleanup`, execa would install signal handlers of its own.
  const subprocess = execa(command.file, command.args, { ...optionsFor(command), stdio: 'inherit', cleanup: false });
  // The terminal sends the keyboard's signals to both processes, but SIGTERM reaches only vralphy.
  const passOn = () => subprocess.kill('SIGTERM');
  process.on('SIGTERM', passOn);
  const result = await subprocess;
  process.off('SIGTERM', passOn);
  for (const restore of restorers) restore();
  return exitStatus(result);
}

/** Returns a function that puts the signal's listeners back. */
function ignoreSignal(signal: NodeJS.Signals): () => void {
  const listeners = process.rawListeners(signal) as NodeJS.SignalsListener[];
  const ignore = () => {};
  process.on(signal, ignore);
  for (const listener of listeners) process.off(signal, listener);
  return () => {
    for (const listener of listeners) process.on(signal, listener);
    process.off(signal, ignore);
  };
}
