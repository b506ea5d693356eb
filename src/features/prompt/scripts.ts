import type { RalphlikeConfig } from '../../config/ralphlike.ts';
import { warn } from '../../kernel/events.ts';
import type { FolderWorkspace } from '../../run/without-plan.ts';
import type { Environment } from '../../system/command.ts';
import { runConfined } from './commands.ts';
import type { PromptJob } from './job.ts';

type Hooks = NonNullable<RalphlikeConfig['hooks']>;

const TIMEOUT_MS = 30 * 60_000;
const CANNOT_RUN = [126, 127];

/** The stop script and ralphlike's hooks, with the variables that ralphlike gives them. */
export class LoopScripts {
  readonly #workspace: FolderWorkspace;
  readonly #hooks: Hooks;
  readonly #stopScript: string | undefined;
  readonly #variables: Environment;

  constructor(
    { name, config, options, prompt, sessionFolder, engines: [main] }: PromptJob,
    workspace: FolderWorkspace,
  ) {
    this.#workspace = workspace;
    this.#hooks = config?.hooks ?? {};
    this.#stopScript = options.stopScript;
    this.#variables = {
      RL_SESSION_NAME: name,
      RL_SESSION_DIR: sessionFolder?.path,
      RL_PROMPT_FILE: prompt.source.file ?? undefined,
      RL_TOOL: main.engine.name.replace(/^claude$/, 'claude-code'),
      RL_MODEL: main.models.planning ?? '',
    };
  }

  /** A hook that fails only causes a warning. */
  async hook(name: keyof Hooks, iteration: number, more: Environment, signal: AbortSignal): Promise<void> {
    const script = this.#hooks[name];
    if (!script) return;
    const exitCode = await this.#run(name, script, { ...more, RL_ITERATION: String(iteration) }, signal);
    if (exitCode !== 0 && !signal.aborted) this.#warn(`The ${name} hook`, exitCode);
  }

  async saysStop(iteration: number, signal: AbortSignal): Promise<boolean> {
    if (!this.#stopScript) return false;
    const exitCode = await this.#run('stop-script', this.#stopScript, { RL_ITERATION: String(iteration) }, signal);
    if ((exitCode === null || CANNOT_RUN.includes(exitCode)) && !signal.aborted)
      this.#warn('The stop script', exitCode);
    return exitCode === 0;
  }

  async #run(name: string, script: string, more: Environment, signal: AbortSignal): Promise<number | null> {
    const workspace = this.#workspace;
    const env = { ...workspace.env(workspace.role), ...this.#variables, ...more };
    const command = { file: '/bin/sh', args: ['-c', script], cwd: workspace.setup.root, env };
    const exit = await runConfined(workspace, command, {
      signal,
      logFile: workspace.logFile(name),
      timeoutMs: TIMEOUT_MS,
    });
    return exit.endedBy === 'itself' ? exit.exitCode : null;
  }

  #warn(what: string, exitCode: number | null): void {
    const { run } = this.#workspace;
    const how = exitCode === null ? 'did not finish' : `exited with code ${exitCode}`;
    warn(run, `${what} ${how}. Its log is in ${run.folder.path}`);
  }
}
