import type { Engine } from '../engines/engine.ts';
import type { EngineDefinition } from '../formats/command-template/definition.ts';
import type { JournalEntry } from '../kernel/events.ts';
import type { Environment } from '../system/command.ts';

export interface Dialogue {
  confirm(question: string, byDefault: boolean): Promise<boolean>;
  /** The first choice is taken if `timeoutMs` passes with no answer. */
  choose<Value>(question: string, choices: { name: string; value: Value }[], timeoutMs?: number): Promise<Value>;
  ask(question: string): Promise<string>;
}

export interface Controls {
  pause(): unknown;
  resume(): unknown;
  stop(how?: { now?: boolean }): unknown;
}

export interface View {
  /** `result` is what the user asked for; notes and warnings tell of progress and problems. */
  say(level: 'result' | 'note' | 'warning', text: string): void;
  show(entry: JournalEntry): void;
  /** Called just before a run's first journal entry. The controls work until its last. */
  offer?(controls: Controls): void;
}

/** What a feature gets from the surface that calls it: the command line, the library, the dashboard and so on. */
export interface Session {
  cwd: string;
  env: Environment;
  /** Settings as the command line spells them, and `config`, `verbose` and `dryRun`. */
  flags: { config?: string; verbose?: boolean; dryRun?: boolean } & Record<string, unknown>;
  signal: AbortSignal;
  view: View;
  /** `null` when there is nobody to ask. */
  dialogue: Dialogue | null;

  /** Replaces whatever engine the settings name. The tutorial uses this. */
  engine?: Engine;
  /** More engines that the settings may name. */
  engines?: readonly EngineDefinition[];
}

/** All that is needed to find the project and its runs. */
export type CwdAndEnv = Pick<Session, 'cwd' | 'env'> & Partial<Pick<Session, 'flags'>>;

/** The options of a build that are not settings. A loop's record stores these. */
export interface BuildOptions {
  /** `null` for as many as it takes. */
  attempts: number | null;
  /** Task ids. One entry may hold several, separated by commas. */
  tasks?: readonly string[];
  specs?: readonly string[];
  acceptFailures?: boolean;
  trustChanges?: boolean;
  worktree?: boolean;
  branch?: string;
  pr?: boolean;
}
