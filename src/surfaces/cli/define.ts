/** One use of a command. */
export interface Invoked {
  args: (string | undefined)[];
  // oxlint-disable-next-line typescript/no-explicit-any -- commander's own type for options
  flags: Record<string, any>;
  /** The long names of the flags that the command takes, without their dashes. */
  flagNames?: string[];
  /** From this call on, SIGINT, SIGTERM and SIGHUP abort the signal in place of ending the process. */
  trapSignals: () => AbortSignal;
}

/** Returns the exit code, unless that is 0. */
export type Handler = (invoked: Invoked) => number | void | Promise<number | void>;

export const JSON_FLAG = ['--json', 'print JSON'] as const;
export const JSON_EVENTS = ['--json', 'print each event as one line of JSON'] as const;
export const FROM_FOLDER = ['--from <folder>', 'work in that folder'] as const;
export const HATS_FLAG = ['-H, --hats <source>', 'a hats file, or builtin:NAME (see vralphy hats)'] as const;
export const FOLLOW = ['-f, --follow', 'go on until the run ends'] as const;
export const TRUST = ['--trust-changes', 'trust mid-run edits to specs, prompts or config'] as const;

/** Names the handlers in a module that is loaded only when one is used, which keeps `--help` quick. */
export function lazily<Module>(load: () => Promise<Module>) {
  return <Name extends keyof Module>(name: Name) =>
    async () =>
      (await load())[name];
}

/** For a flag that may be given more than once. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const here = () => ({ cwd: process.cwd(), env: process.env });
