import type { JournalEntry } from '../../kernel/events.ts';
import type { StopReason } from '../../kernel/stop.ts';

/** Seconds, or text such as `90s` or `1h30m`; `0` for no limit. */
export type Duration = number | string;

/** Settings have the names that they have in the config file, and beat it as flags do. */
export interface Options {
  /** A folder in the project. By default, the process's own. */
  cwd?: string;
  /** The whole environment of engines, checks and git. By default, a copy of the process's own. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Aborting it interrupts the run, as Ctrl+C does. */
  signal?: Interruption;
  /** In place of `.vralphy/config.json`. */
  config?: string;
  /** In place of `IMPLEMENTATION_PLAN.md`. */
  plan?: string;
  /** Change nothing, and give what would run as a `message` event. */
  dryRun?: boolean;
  engine?: string;
  planningModel?: string;
  executorModel?: string;
  reasoningEffort?: 'minimal' | 'low' | 'medium' | 'high' | 'xhigh' | 'max';
  skillsDir?: string;
  agentsDir?: string;
  /** In dollars. */
  budget?: number;
  maxTokens?: number | string;
  /** The share of a subscription's window at which the run waits for its reset, such as `80%`. */
  maxUsage?: number | string;
  /** A local time, such as `07:00`. */
  until?: string;
  timeout?: Duration;
  idleTimeout?: Duration;
  sandbox?: 'auto' | 'on' | 'off';
}

/** The part of an `AbortSignal` that is used, so that these types need neither Node's nor the DOM's. */
export interface Interruption {
  readonly aborted: boolean;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

export interface PlanOptions extends Options {
  /** The most passes to make; 3 by default. */
  passes?: number;
}

export interface BuildOptions extends Options {
  /** The most attempts to make; no limit by default. */
  attempts?: number;
  /** Only these ids, and the tasks that they wait for. */
  tasks?: readonly string[];
  /** Only the tasks of these specs, and those that they wait for. */
  specs?: readonly string[];
  parallel?: number;
  /** Build in the checkout, for a project that cannot run in a worktree. */
  inPlace?: boolean;
  economy?: boolean;
  /** `false` turns the exam off. */
  exam?: boolean;
  review?: 'auto' | 'always' | 'final' | 'never';
  reviewEngine?: string;
  branch?: string;
  /** Build in a new worktree, which lets several builds of one repository run at once. */
  worktree?: boolean;
  push?: boolean;
  pr?: boolean;
  acceptFailures?: boolean;
  trustChanges?: boolean;
}

export interface VerifyOptions extends Options {
  /** A spec's path or name. By default, every spec. */
  spec?: string;
  /** `false` calls no engine, and runs only the exams that exist. */
  ai?: boolean;
  reviewEngine?: string;
}

interface FreeRunOptions extends Options {
  prompt?: string;
  maxIterations?: number;
  /** Commands, besides the configured checks. */
  checks?: readonly string[];
  /** Let the agent push. */
  push?: boolean;
}

/** Each stands for the flag of `vralphy run` that has its name. */
export interface PromptOptions extends FreeRunOptions {
  hats?: undefined;
  /** A RALPH.md, its folder or installed name, or a prompt file. */
  target?: string;
  /** The values of a RALPH.md's `{{ args.name }}`. */
  args?: Readonly<Record<string, string>>;
  runs?: number;
  untilGreen?: boolean;
  stopPattern?: string;
  stopScript?: string;
  onError?: 'stop' | 'retry-once' | 'continue';
  maxAttempts?: number;
  retryBase?: Duration;
  retryCap?: Duration;
  delay?: Duration;
  commit?: 'per-iteration' | 'on-stop' | false;
  commitMessage?: string;
  name?: string;
  sharedContext?: boolean;
  permissionMode?: 'bypassPermissions' | 'acceptEdits' | 'yolo';
  logDir?: string;
  logsDir?: string;
}

export interface HatsOptions extends FreeRunOptions {
  /** A hats file, or `builtin:NAME`. */
  hats: string;
  /** As after `-c`: YAML files, and `key=value` overrides. */
  configs?: readonly string[];
  /** Go on from where the last run with these hats ended. */
  continue?: boolean;
}

export type RunOptions = PromptOptions | HatsOptions;

/** A line of the journal, or something that the command line would print outside it. */
export type RunEvent = JournalEntry | { type: 'message'; level: 'result' | 'note' | 'warning'; text: string };

export interface Result {
  reason: StopReason;
  message: string;
  /** What to do next, where that is known. */
  fix?: string;
  /** What the command line would exit with. */
  exitCode: number;
}

/** A run that has been started. Each iteration over it gives all its events, from the first. */
export interface RunHandle extends AsyncIterable<RunEvent> {
  /** Rejects with a `UserError` where the run is refused, as does an iteration. */
  readonly result: Promise<Result>;
  /** The work in progress finishes, and nothing new starts. */
  pause(): void;
  resume(): void;
  /** After the current task or, with `now`, at once. Unfinished work is kept. */
  stop(how?: { now?: boolean }): void;
}
