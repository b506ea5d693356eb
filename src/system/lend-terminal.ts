import { exitStatus, RAW_EXECA } from './child.ts';
import type { Command } from './command.ts';

const KEYBOARD_SIGNALS = ['SIGINT', 'SIGQUIT'] as const;

/** Runs an interactive program on vralphy's terminal and gives its exit status. Meanwhile, Ctrl+C is the program's. */
export async function lendTerminal({ file, args, cwd, env }: Command): Promise<number> {
  const { execa } = await import('execa');
  const restorers = KEYBOARD_SIGNALS.map(mute);
  const child = execa(file, args, { ...RAW_EXECA, cwd, env, stdio: 'inherit', cleanup: false });
  // Unlike the keyboard's signals, this one reaches vralphy alone.
  const passOn = () => child.kill('SIGTERM');
  process.on('SIGTERM', passOn);
  const { exitCode, signal } = await child;
  process.off('SIGTERM', passOn);
  for (const restore of restorers) restore();
  return exitStatus(exitCode, signal);
}

function mute(signal: NodeJS.Signals): () => void {
  const listeners = process.rawListeners(signal) as NodeJS.SignalsListener[];
  const ignore = () => {};
  process.on(signal, ignore);
  for (const listener of listeners) process.off(signal, listener);
  return () => {
    for (const listener of listeners) process.on(signal, listener);
    process.off(signal, ignore);
  };
}
