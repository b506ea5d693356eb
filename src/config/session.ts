import type { Engine } from '../engines/engine.ts';
import type { EngineDefinition } from '../formats/command-template/definition.ts';
import type { JournalEntry } from '../kernel/events.ts';
import type { Environment } from '../system/command.ts';

export interface Dialogue {
  confirm(question: string, byDefault: boolean): Promise<boolean>;
  /** The first choice is taken if `patienceMs` passes with no answer. */
  choose<Value>(question: string, choices: { name: string; value: Value }[], patienceMs?: number): Promise<Value>;
  ask(question: string): Promise<string>;
}

export interface Controls {
  pause(): unknown;
  resume(): unknown;
  stop(how?: { now?: boolean }): unknown;
}

export interface View {
  /** `result` is what the user asked for; the other two are about getting there. */
  say(level: 'result' | 'note' | 'warning', text: string): void;
  show(entry: JournalEntry): void;
  /** Comes just before a run's first entry, and holds until its last. */
  offer?(controls: Controls): void;
}

/** What a use case gets from the surface that calls it. */
export interface Session {
  cwd: string;
  env: Environment;
  /** Settings as the command line spells them, and `config`, `verbose` and `dryRun`. */
  flags: { config?: string; verbose?: boolean; dryRun?: boolean } & Record<string, unknown>;
  signal: AbortSignal;
  view: View;
  /** `null` when there is nobody to ask. */
  dialogue: Dialogue | null;
  /** How to go on with a run that ends early, where the same command would start afresh. */
  resumeHint?: string;
  /** Stands in for whatever engine the settings name. */
  engine?: Engine;
  /** More engines that the settings may name. */
  engines?: readonly EngineDefinition[];
}

/** Enough to find the project and its runs. */
export type Whereabouts = Pick<Session, 'cwd' | 'env'>;

/** What a build is asked beyond the settings. A loop's record stores these. */
export interface BuildOptions {
  /** `null` for as many as it takes. */
  attempts: number | null;
  /** Ids; one entry may hold several, with commas. */
  tasks?: readonly string[];
  specs?: readonly string[];
  acceptFailures?: boolean;
  trustChanges?: boolean;
  worktree?: boolean;
  branch?: string;
  pr?: boolean;
}
