/** An engine that the user defines as a command line. */
export interface EngineDefinition {
  name: string;
  /** With `{prompt}`, `{promptFile}`, `{model}`, `{executorModel}`, `{effort}`, `{cwd}` and `{role}`. */
  template: string;
  /** Whether it runs in `sh`. Unless this is given, it does when it has a shell's syntax. */
  shell?: boolean;
  /** The model, when none is chosen. */
  model?: string;
  /** The engine whose JSON events the command prints. */
  output?: 'text' | 'claude' | 'codex' | 'opencode';
  /** The folders outside the repository that it must write; `~` is the home folder. */
  writable?: readonly string[];
}
