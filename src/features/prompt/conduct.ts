import { basename, join } from 'node:path';
import { LAYOUT } from '../../formats/layout.ts';
import { paragraphs } from '../../formats/wording.ts';
import type { EngineFailure } from '../../kernel/agent.ts';
import { type CommitRef, warn } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import { agentOf } from '../../run/agents/agent.ts';
import { watchCommits } from '../../run/commit-watch.ts';
import type { Stage } from '../../run/free-run.ts';
import { enginePoolOf } from '../../run/start.ts';
import { systemClock } from '../../system/clock.ts';
import { AttemptLogs } from './attempt-logs.ts';
import { AutoCommit } from './auto-commit.ts';
import { iterationRequest } from './brief.ts';
import { runForOutput } from './commands.ts';
import { commitMessage } from './commit-message.ts';
import { promisePattern } from './completion.ts';
import type { PromptJob } from './job.ts';
import { LoopScripts } from './scripts.ts';
import { SESSIONS, SessionFolder } from './session-folder.ts';
import { ralphName } from './source.ts';
import { type EndedTurn, PromptLoop, type PromptPorts, type Turn } from './workflow.ts';

/** Wires the prompt loop to the real folder, commands and git, and runs it. `interrupt` is the session's signal. */
export async function conductPrompt(job: PromptJob, stage: Stage, interrupt: AbortSignal): Promise<Stop> {
  const { setup, run } = stage;
  const pool = enginePoolOf(job.engines, (resolved) => agentOf(resolved, setup, stage), run);
  const ports = new Wiring(job, stage, await watchCommits(stage.git));
  await ports.open();
  return ports.close(await run.loop(new PromptLoop(job.options.rules, ports), { pool }), interrupt);
}

export function folderFor({ options, config }: PromptJob, { setup }: Stage): SessionFolder | null {
  const { sessionName } = options;
  return sessionName === null ? null : new SessionFolder(setup, sessionName, config);
}

class Wiring implements PromptPorts {
  readonly clock = systemClock;
  readonly journal: PromptPorts['journal'];
  readonly meter: PromptPorts['meter'];
  readonly sharesContext: boolean;
  readonly signals: RegExp[];
  readonly newCommits: () => Promise<CommitRef[]>;
  readonly #job: PromptJob;
  readonly #stage: Stage;
  readonly #name: string;
  readonly #folder: SessionFolder | null;
  readonly #logs: AttemptLogs;
  readonly #scripts: LoopScripts;
  readonly #commits: AutoCommit | null;
  #lastFailure: EngineFailure | null = null;
  #lastIteration = 0;
  /** The messages of the iterations that wait for the commit at the end. */
  readonly #uncommitted: string[] = [];
  /** The last call was judged good, so the tree is as the checks passed it. */
  #isSound = false;

  constructor(job: PromptJob, stage: Stage, newCommits: () => Promise<CommitRef[]>) {
    const { options, prompt, config, engines } = job;
    const { file } = prompt.source;
    const { setup, run, git, readOnly } = stage;
    this.journal = run;
    this.meter = run.meter;
    this.sharesContext = options.sharesContext;
    this.signals = [prompt.ralph?.signal ? promisePattern(prompt.ralph.signal) : [], options.pattern ?? []].flat();
    this.newCommits = newCommits;
    this.#job = job;
    this.#stage = stage;
    this.#name = options.sessionName ?? (file ? (prompt.ralph ? ralphName(file) : basename(file)) : 'prompt');
    this.#folder = folderFor(job, stage);
    this.#logs = new AttemptLogs(options.logs);
    this.#scripts = new LoopScripts(stage, config?.hooks ?? {}, {
      RL_SESSION_NAME: this.#name,
      RL_SESSION_DIR: this.#folder?.path,
      RL_PROMPT_FILE: file ?? undefined,
      RL_TOOL: engines[0].engine.name.replace(/^claude$/, 'claude-code'),
      RL_MODEL: engines[0].models.planning ?? '',
    });
    const logs = this.#logs.folders.filter((folder) => !`${setup.root}/`.startsWith(`${folder}/`));
    const own = [SESSIONS, LAYOUT.memories].map((path) => join(setup.root, path));
    const apart = [...own, ...logs, ...readOnly, ...(file ? [file] : [])];
    this.#commits = options.commit && git && new AutoCommit(stage, git, apart);
  }

  async open(): Promise<void> {
    const { run } = this.#stage;
    await this.#commits?.open();
    this.#logs.makeFolders();
    this.#folder?.open(this.#job.prompt.body, `Run ${run.id}`);
    run.listeners.push((entry) => {
      if (entry.type === 'agent-finished') this.#lastFailure = entry.failure;
      this.#logs.hear(entry);
    });
  }

  alreadyDone(): Stop | null {
    if (!this.#folder?.wasFinished || this.#commits?.hasLeftOver) return null;
    const fix = `To start afresh, delete ${SESSIONS}/${this.#name}/checklist.md.`;
    return stop('finished', 'Every task of the checklist is already ticked, so no engine was called.', fix);
  }

  async request(turn: Turn, signal: AbortSignal) {
    const { prompt } = this.#job;
    const { iteration } = turn;
    this.#isSound = false;
    if (iteration > this.#lastIteration) await this.#scripts.hook('preIteration', iteration, {}, signal);
    this.#lastIteration = iteration;
    prompt.reread(this.journal);
    const outputs = new Map<string, string>();
    for (const command of prompt.commands) outputs.set(command.name, await runForOutput(command, this.#stage, signal));
    const request = iterationRequest(this.#job, this.#stage, { iteration, outputs, folder: this.#folder });
    return { ...request, streamLogs: this.#logs.streamsFor(turn) };
  }

  check(signal: AbortSignal): Promise<Failure | null> {
    return (this.#commits ?? this.#stage).check(signal);
  }

  async keep({ iteration }: Turn, said: string, signal: AbortSignal): Promise<Failure | null> {
    const message = this.#messageFor(said, iteration);
    this.#isSound = true;
    if (!this.#commits || message === null) return null;
    if (this.#job.options.commit?.when === 'per-iteration') return this.#commits.commit(message, signal);
    this.#uncommitted.push(message);
    return null;
  }

  async isDone({ iteration }: Turn, signal: AbortSignal): Promise<string | null> {
    const { stopScript } = this.#job.options;
    if (stopScript && (await this.#scripts.saysStop(stopScript, iteration, signal))) return 'The stop script passed';
    return this.#folder?.isTickedOff(this.#job.prompt.body) ? 'Every task of the checklist is ticked' : null;
  }

  lastFailure(): EngineFailure | null {
    return this.#lastFailure;
  }

  async ended(turn: EndedTurn, signal: AbortSignal): Promise<void> {
    const { iteration, verdict, said } = turn;
    const variables = { RL_EXIT_CODE: verdict.kind === 'failed' ? '1' : '0' };
    this.#folder?.record(turn, verdict.kind === 'passed' ? this.#messageFor(said, iteration) : null);
    if (verdict.kind === 'failed') await this.#scripts.hook('onError', iteration, variables, signal);
    await this.#scripts.hook('postIteration', iteration, variables, signal);
  }

  async close(given: Stop, interrupt: AbortSignal): Promise<Stop> {
    const { run } = this.#stage;
    const explained = run.control.explain(given);
    // A stop between iterations aborts the run's signal, and is still an orderly end.
    const signal = explained.reason === 'interrupted' ? AbortSignal.abort() : interrupt;
    const ending = (await this.#commitAtEnd(signal)) ?? given;
    await this.#commits?.close();
    const more = { RL_STOP_REASON: explained.message, RL_TOTAL_ITERATIONS: `${this.#lastIteration}` };
    await this.#scripts.hook('onComplete', this.#lastIteration, more, signal);
    this.#folder?.close(run.control.explain(ending));
    return ending;
  }

  /** Returns how the run ends if the commit is refused. */
  async #commitAtEnd(signal: AbortSignal): Promise<Stop | null> {
    const messages = [...new Set(this.#uncommitted)];
    const subject = messages.pop();
    if (!this.#commits || subject === undefined) return null;
    const red = this.#isSound || signal.aborted ? null : await this.check(signal);
    if (red || signal.aborted) {
      const text = `Nothing is committed, as ${red ? 'the checks fail' : 'the run was cut short'}. The work is in the tree.`;
      warn(this.journal, text);
      return null;
    }
    const body = messages.map((message) => `- ${message}`).join('\n');
    const refusal = await this.#commits.commit(paragraphs(subject, body), signal);
    for (const commit of await this.newCommits()) this.journal.record({ type: 'committed', commit });
    return refusal && stop('needs-person', `Nothing is committed: ${refusal.summary}`, 'The work is in the tree.');
  }

  #messageFor(said: string, iteration: number): string | null {
    const { commit } = this.#job.options;
    return commit && commitMessage(said, commit.template, { iteration, sessionName: this.#name });
  }
}
