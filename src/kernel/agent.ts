/** What an agent may change. Paths are absolute. */
export type Access =
  { kind: 'read' } | { kind: 'one-file'; path: string } | { kind: 'project'; readOnly: readonly string[] };

/** How freely an agent with access to the project acts. vralphy's own sandbox holds in each. */
export type PermissionMode = 'acceptEdits' | 'bypassPermissions' | 'yolo';

/** An engine's conversation, which a later call can go on in. */
export interface EngineSession {
  engine: string;
  id: string;
  /** By all its calls so far. Some engines report only this running total. */
  spent: Usage;
}

/** What a workflow may ask of one call beyond its prompt. */
export interface CallOptions {
  /** The `session` of an earlier result. Another engine starts afresh. */
  resume?: EngineSession;
  permissionMode?: PermissionMode;
  /** As Claude Code names them: `Bash`, `Edit`, `WebFetch`. */
  deniedTools?: readonly string[];
  extraArgs?: readonly string[];
  /** `undefined` unsets a variable. */
  extraEnv?: Readonly<Record<string, string | undefined>>;
  /** A file for each stream by itself, besides the call's log. */
  streamLogs?: { stdout: string; stderr: string };
}

export interface AgentRequest extends CallOptions {
  role: string;
  prompt: string;
  access: Access;
  taskId?: string;
  /** In a parallel run, whose worktree the agent works in. */
  worker?: number;
  /** The executor model is to drive the main agent. */
  economy?: boolean;
  /** Other calls have failed at this. It goes to another engine if there is one, and gets the highest effort. */
  isLastResort?: boolean;
  /** Asked when the output of a failed engine shows no start: whether the workspace shows one. */
  hasStarted?(failure: EngineFailure): Promise<boolean>;
}

/** `null` means that the engine did not say. */
export interface Usage {
  costUsd: number | null;
  /** Input, cached input and output together. */
  tokens: number | null;
}

/** One of a subscription's periods, such as five hours or a week. */
export interface UsageWindow {
  name: string;
  /** From 0 to 1. */
  used: number;
  /** Epoch milliseconds. */
  resetsAt: number;
}

export type EngineFailureKind =
  | 'login'
  | 'credit'
  /** The login is good, but the account or its organisation may not be used. */
  | 'account'
  /** The engine's own settings, its version or a proxy make every call fail. */
  | 'settings'
  | 'unknown-model'
  | 'usage-limit'
  /** The service is overloaded, throttling or out of reach. */
  | 'overload'
  | 'context'
  | 'refusal'
  /** The program failed before the agent did or said anything. */
  | 'no-start'
  | 'crash'
  | 'hang'
  /** The call used up the money or tokens that were left to it. */
  | 'budget'
  | 'aborted';

export interface EngineFailure {
  kind: EngineFailureKind;
  message: string;
  /** What the user should run or change, where that is known. */
  fix?: string;
  /** When the service will take calls again, in epoch milliseconds. */
  retryAt?: number;
  /** Its output is in no known form, so whatever it printed may be only a complaint. */
  isOpaque?: boolean;
}

export interface AgentResult {
  failure: EngineFailure | null;
  /** The main agent's last message or, from output in an unknown form, its tail. */
  text: string;
  usage: Usage;
  /** Commands and edits that the engine's permissions refused. */
  denied: string[];
  /** Absent when the engine reported none. */
  windows?: UsageWindow[];
  /** Absent when the engine named none, or could not go on in the one that it was given. */
  session?: EngineSession;
}
