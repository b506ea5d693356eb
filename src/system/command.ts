export type Environment = Readonly<Record<string, string | undefined>>;

/** A program to start, with no shell in between. `env` is its whole environment. */
export interface Command {
  file: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
}
