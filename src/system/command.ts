import { homedir } from 'node:os';

export type Environment = Readonly<Record<string, string | undefined>>;

/** A program to start, with no shell in between. `env` is its whole environment. */
export interface Command {
  file: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
  /** `file` only starts the real command and waits for it, as bubblewrap does. */
  isWrapper?: boolean;
}

export function homeOf(env: Environment): string {
  return env.HOME || homedir();
}

/** `~` is the home folder. */
export function withHome(path: string, env: Environment): string {
  return path.replace(/^~(?=$|[/\\])/, () => homeOf(env));
}
