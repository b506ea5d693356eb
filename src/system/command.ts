import { homedir } from 'node:os';
import { join } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

/** A program to start, with no shell in between. `env` is its whole environment. */
export interface Command {
  file: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  /** `file` only starts the real command and waits for it, as bubblewrap does. */
  isWrapper?: boolean;
  /** What the wrapper prints when it fails before the real command has started, for a reason that soon passes. */
  falseStart?: RegExp;
}

const MAX_STARTS = 4;

/** Runs a command with `start`, and again after a false start. */
export async function retryFalseStart<Result extends { exitCode: number | null }>(
  { falseStart }: Command,
  start: () => Promise<Result>,
  stderrOf: (result: Result) => string,
): Promise<Result> {
  for (let starts = 1; ; starts++) {
    const result = await start();
    if (result.exitCode !== 1 || starts === MAX_STARTS || !falseStart?.test(stderrOf(result))) return result;
  }
}

export function homeOf(env: Environment): string {
  return env.HOME || homedir();
}

/** The folder that a variable names, or else its usual place under the user's home. */
export function userFolder(env: Environment, variable: string, usualPlace: string): string {
  return env[variable] || join(homeOf(env), usualPlace);
}

/** `~` is the home folder. */
export function withHome(path: string, env: Environment): string {
  return path.replace(/^~(?=$|\/)/, () => homeOf(env));
}
