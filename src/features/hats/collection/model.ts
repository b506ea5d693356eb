/** An engine as a file names it: by name, or by a command of its own. */
export interface Backend {
  name: string | null;
  command: string | null;
  args: string[];
  /** For a command: the flag before the prompt, `''` for a bare argument, or `null` for stdin. */
  promptFlag: string | null;
}

export interface Hat {
  id: string;
  name: string;
  description: string;
  triggers: string[];
  publishes: string[];
  instructions: string;
  defaultTopic: string | null;
  maxActivations: number | null;
  backend: Backend;
  deniedTools: string[];
  scratchpad: string | null;
  timeoutSeconds: number | null;
  concurrency: number;
  aggregate: { timeoutSeconds: number | null } | null;
}

/** Hats, and the rules of a run with them. */
export interface Collection {
  description: string;
  hats: Hat[];
  /** Advice about a topic, for the hats that take it and those that emit it. */
  events: Map<string, { description?: string; on_trigger?: string; on_publish?: string }>;
  prompt: string | null;
  promptFile: string;
  start: string;
  startingHat: string | null;
  completion: string;
  cancellation: string | null;
  /** Topics that must have been emitted before the run can complete. */
  required: string[];
  /** Topics that count only when the checks pass. */
  checked: string[];
  enforcesScope: boolean;
  /** `0` for no limit, here and in `maxSeconds`. */
  maxTurns: number;
  maxSeconds: number;
  maxUsd: number | null;
  maxFailures: number;
  cooldownSeconds: number;
  /** How long a question waits for the owner. With `0` it is only shown. */
  answerSeconds: number;
  backend: Backend;
  scratchpad: string | null;
  specsFolder: string | null;
  guardrails: string[];
  gates: { name?: string; command: string }[];
  usesMemory: boolean;
  usesTasks: boolean;
}
