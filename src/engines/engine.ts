import type { Access, Usage } from '../kernel/agent.ts';
import type { Environment } from '../system/command.ts';
import type { Decoder } from './decoder.ts';

export type Effort = 'minimal' | 'low' | 'medium' | 'high' | 'xhigh' | 'max';

/** What the user asked for. Whatever is absent takes the engine's default. */
export interface EngineChoice {
  planningModel?: string;
  executorModel?: string;
  effort?: Effort;
}

/** What the engine is told. `null` is left to the engine. */
export interface Models {
  planning: string | null;
  executor: string | null;
  effort: string | null;
  /** Present where the executor model lacks the level in `effort`. */
  executorEffort?: string;
  warnings: string[];
}

export interface Place {
  cwd: string;
  env: Environment;
}

export interface Call extends Place {
  models: Models;
  access: Access;
  /** The process is already wrapped in vralphy's own sandbox. */
  confined: boolean;
  /** How long one of the agent's shell commands may run; `0` for no limit. */
  commandTimeoutMs: number;
  remaining: { usd: number | null; tokens: number | null };
}

/** A session in the engine's own terminal interface, which may write `file`. */
export interface Interview extends Place {
  models: Models;
  rules: string;
  opening: string;
  file: string;
}

export interface Invocation {
  args: string[];
  /** Only what the engine needs added or, with `undefined`, unset. */
  env: Record<string, string | undefined>;
}

export interface LoginState {
  state: 'in' | 'out' | 'unknown';
  detail: string;
}

export interface Engine {
  name: string;
  program: string;
  /** The command that installs it. */
  install: string;
  /** The command that logs in. */
  login: string;
  reportsCost: boolean;
  /** Access to one file is access to the whole folder that holds it. */
  grantsFoldersOnly: boolean;
  skillsDir: string;
  agentsDir: string;
  stopSignal: 'SIGINT' | 'SIGTERM';
  findsItself(kind: 'skill' | 'agent', pathFromRoot: string): boolean;
  /** What it must write outside the repository. These folders may not exist yet. */
  stateFolders(env: Environment): string[];
  startWarnings(env: Environment, call: { hasTokenLimit: boolean }): string[];
  resolveModels(choice: EngineChoice, place: Place): Promise<Models>;
  loginState(place: Place): Promise<LoginState>;
  /** Readies the folders that the invocation grants, and returns what tidies them after the call. */
  prepare?(call: Call): () => void;
  /** Starts nothing and writes nothing. */
  invocation(call: Call): Invocation;
  interactive(call: Interview): Invocation;
  decoder(): Decoder;
  /** For an engine whose events leave out what its subagents spent. */
  subagentUsage?(id: string, place: Place, signal: AbortSignal): Promise<Usage>;
}
