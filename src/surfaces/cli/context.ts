/** What a command's handler is given. */
export interface CommandContext {
  args: (string | undefined)[];
  // oxlint-disable-next-line typescript/no-explicit-any -- commander's own type for options
  flags: Record<string, any>;
  /** The long names of the flags that the command takes, without their dashes. */
  flagNames?: string[];
  /** From this call on, SIGINT, SIGTERM and SIGHUP abort the signal instead of ending the process. */
  trapSignals: () => AbortSignal;
  /** Ends the process once the handler has returned, even if something is still waiting. */
  exitWhenDone: () => void;
}

/** Returns the exit code, unless that is 0. */
export type Handler = (context: CommandContext) => number | void | Promise<number | void>;

/** The folder and the environment in which the command was run. Its flags may name the plan. */
export const here = (flags: CommandContext['flags'] = {}) => ({ cwd: process.cwd(), env: process.env, flags });
