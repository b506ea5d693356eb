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

/** The models and effort that the engine is given. With `null`, it uses its own default. */
export interface Models {
  planning: string | null;
  executor: string | null;
  effort: string | null;
  /** Present where the executor model lacks the level in `effort`. */
  executorEffort?: string;
  warnings: string[];
}

/** The folder and the environment in which an engine's program runs. */
export interface EngineContext {
  cwd: string;
  env: Environment;
  /** A query to the engine must leave no file behind. */
  isDryRun?: boolean;
  /** The installed version, for an engine that `needsVersion`. An unknown one is taken to be the newest. */
  version?: string | null;
}

/** One of the user's MCP servers, and those of its tools that may be used without asking. */
export interface McpServer {
  name: string;
  tools: 'all' | readonly string[];
}

export interface Call extends EngineContext, CallOptions {
  models: Models;
  access: Access;
  /** The process is already wrapped in vralphy's own sandbox. */
  confined: boolean;
  /** The engine is not to start a sandbox of its own, as the user has turned sandboxes off. */
  skipsOwnSandbox?: boolean;
  /** The user's MCP servers, with what this agent may use of each. It gets nothing of a server that is not listed. */
  mcpServers?: readonly McpServer[];
  /** Credentials that the engine must keep from its own tools, because vralphy's sandbox does not hide them. */
  hidden?: readonly string[];
  /** How long one of the agent's shell commands may run; `0` for no limit. */
  commandTimeoutMs: number;
  remaining: { usd: number | null; tokens: number | null };
}

/** A session in the engine's own terminal interface, which may write `file`. */
export interface Interview extends EngineContext {
  models: Models;
  rules: string;
  opening: string;
  file: string;
}

export interface Invocation {
  args: string[];
  /** Only the variables to add or, with `undefined`, to unset. */
  env: Record<string, string | undefined>;
  /** The program to start, if not the engine's own. */
  program?: string;
  /** The text for stdin, or `null` for none. The default is the prompt, after `plainPrompt`. */
  input?: string | null;
  /** A file that has to be there during the call. */
  promptFile?: { path: string; text: string };
}

/** One thing that a call may ask for and an engine may lack. */
export type Feature = { kind: 'resume' | 'permissionMode' | 'extraArgs' } | { kind: 'deniedTool'; tool: string };

export interface LoginState {
  state: 'in' | 'out' | 'unknown';
  detail: string;
}

/** How a built-in engine is released. */
export interface Releases {
  npmPackage: string;
  /** The oldest version that is supported: the one that was current six months before the newest that is tested. */
  oldest: string;
  /** The command that updates an installation which no package manager owns. */
  selfUpdate: string;
}

export interface Engine {
  name: string;
  program: string;
  /** The command that installs it, where that is known. */
  install: string | null;
  releases?: Releases;
  /** Its arguments differ between the supported versions, so each run asks for its version. */
  needsVersion?: boolean;
  /** The command that logs in. */
  login: string;
  /** Describes an engine that is defined by a command line. Such an engine is never run to ask for its version. */
  note?: string;
  reportsCost: boolean;
  /** Its output is plain text, so it reports no tokens. */
  hidesTokens?: boolean;
  /** It cannot be given access to one file without the whole folder that holds it. */
  grantsFoldersOnly?: boolean;
  /** It cannot be limited to reading, or to writing one file, so only vralphy's sandbox enforces those limits. */
  ignoresAccess?: boolean;
  /**
   * Present if it limits its tools with a sandbox of its own, which cannot start inside vralphy's. It gives the reason
   * why that sandbox cannot start on this machine, or `null`.
   */
  tryOwnSandbox?(context: EngineContext): Promise<string | null>;
  /**
   * A session that cannot exist, and what the engine says when asked to resume it. By then it has read its arguments
   * and its settings, and it has called no model.
   */
  absentSession?: { id: string; answer: RegExp };
  skillsDir: string;
  agentsDir: string;
  /** The signal that asks it to stop, if not SIGTERM. */
  stopSignal?: 'SIGINT';
  /** Whether it finds this skill or agent file by itself, so that the prompt need not list it. */
  discovers(kind: 'skill' | 'agent', pathFromRoot: string): boolean;
  /** The folders outside the repository that it must be able to write. They may not exist yet. */
  stateFolders(env: Environment): string[];
  startWarnings(env: Environment, call: { hasTokenLimit: boolean }): string[];
  resolveModels(choice: EngineChoice, context: EngineContext): Promise<Models>;
  loginState(context: EngineContext): Promise<LoginState>;
  /** Only for an engine that can report a subscription's windows. Gives `null` if it will, with this login. */
  whyNoUsageWindows?(context: EngineContext): Promise<string | null>;
  /** The servers that are turned on in its settings, and what those settings allow of each. It starts nothing. */
  mcpServers?(context: EngineContext): McpServer[];
  /** Prepares the folders that the invocation grants. Returns a function that cleans them up after the call. */
  prepare?(call: Call): () => void;
  /** The arguments and variables for a call. It starts nothing and writes nothing. */
  invocation(call: Call, prompt: string): Invocation;
  supports(feature: Feature): boolean;
  interactive?(call: Interview): Invocation;
  decoder(): Decoder;
  /** For an engine whose events leave out what its subagents spent. */
  subagentUsage?(id: string, context: EngineContext, signal: AbortSignal): Promise<Usage>;
}
