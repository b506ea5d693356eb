import type { Access, CallOptions, Usage } from '../kernel/agent.ts';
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
  /** Asking the engine something must leave no file behind. */
  isDryRun?: boolean;
}

export interface Call extends Place, CallOptions {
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
  /** What is started, if not the engine's own program. */
  program?: string;
  /** What goes on stdin, if not the prompt in its plain form; `null` for nothing. */
  input?: string | null;
  /** A file that has to be there during the call. */
  promptFile?: { path: string; text: string };
}

/** One thing that a call may ask for and an engine may lack. */
export type Wish = { kind: 'resume' | 'permissionMode' | 'extraArgs' } | { kind: 'deniedTool'; tool: string };

export interface LoginState {
  state: 'in' | 'out' | 'unknown';
  detail: string;
}

export interface Engine {
  name: string;
  program: string;
  /** The command that installs it, where that is known. */
  install: string | null;
  /** The command that logs in. */
  login: string;
  /** For an engine that is only a command line: where that comes from. It is never run to ask for a version. */
  note?: string;
  reportsCost: boolean;
  /** Its output is plain text, which holds no count of tokens either. */
  hidesTokens?: boolean;
  /** Access to one file is access to the whole folder that holds it. */
  grantsFoldersOnly?: boolean;
  /** It cannot be told to keep to reading or to one file, so only vralphy's sandbox holds it to that. */
  ignoresAccess?: boolean;
  skillsDir: string;
  agentsDir: string;
  /** In place of SIGTERM. */
  stopSignal?: 'SIGINT';
  findsItself(kind: 'skill' | 'agent', pathFromRoot: string): boolean;
  /** What it must write outside the repository. These folders may not exist yet. */
  stateFolders(env: Environment): string[];
  startWarnings(env: Environment, call: { hasTokenLimit: boolean }): string[];
  resolveModels(choice: EngineChoice, place: Place): Promise<Models>;
  loginState(place: Place): Promise<LoginState>;
  /** Readies the folders that the invocation grants, and returns what tidies them after the call. */
  prepare?(call: Call): () => void;
  /** Starts nothing and writes nothing. */
  invocation(call: Call, prompt: string): Invocation;
  honours(wish: Wish): boolean;
  interactive?(call: Interview): Invocation;
  decoder(): Decoder;
  /** For an engine whose events leave out what its subagents spent. */
  subagentUsage?(id: string, place: Place, signal: AbortSignal): Promise<Usage>;
}
