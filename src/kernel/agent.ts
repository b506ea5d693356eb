/** What an agent may change. Paths are absolute. */
export type Access =
  { kind: 'read' } | { kind: 'one-file'; path: string } | { kind: 'project'; readOnly: readonly string[] };

export interface AgentRequest {
  role: string;
  prompt: string;
  access: Access;
  taskId?: string;
  /** In a parallel run, whose worktree the agent works in. */
  worker?: number;
  /** The executor model is to drive the main agent. */
  economy?: boolean;
}

/** `null` means that the engine did not say. */
export interface Usage {
  costUsd: number | null;
  /** Input, cached input and output together. */
  tokens: number | null;
}

export type EngineFailureKind =
  | 'login'
  | 'credit'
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
}

export interface AgentResult {
  failure: EngineFailure | null;
  /** The main agent's last message or, from output in an unknown form, its tail. */
  text: string;
  usage: Usage;
  /** Commands and edits that the engine's permissions refused. */
  denied: string[];
}
