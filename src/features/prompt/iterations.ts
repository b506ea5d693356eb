import { basename, join } from 'node:path';
import { LAYOUT } from '../../formats/layout.ts';
import { paragraphs } from '../../formats/wording.ts';
import { watchCommits } from '../../git/history.ts';
import type { EngineFailure } from '../../kernel/agent.ts';
import { type CommitRef, type JournalEntry, warn } from '../../kernel/events.ts';
import type { Meter } from '../../kernel/meter.ts';
import type { Failure } from '../../kernel/ports.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import { agentOf } from '../../run/agents/agent.ts';
import type { FolderWorkspace } from '../../run/without-plan.ts';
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

export function folderFor({ options, config }: PromptJob, { setup }: FolderWorkspace): SessionFolder | null {
  const { sessionName } = options;
  return sessionName === null ? null : new SessionFolder(setup, sessionName, config);
}

/** Gives the prompt loop the real folder, commands and git. */
export class Iterations implements PromptPorts {
  readonly clock = systemClock;
  readonly journal: PromptPorts['journal'];
  readonly meter: PromptPorts['meter'];
  readonly sharesContext: boolean;
  readonly signals: RegExp[];

  readonly #job: PromptJob;
  readonly #workspace: FolderWorkspace;
  readonly #name: string;
  readonly #folder: SessionFolder | null;
  readonly #logs: AttemptLogs;
  readonly #scripts: LoopScripts;
  readonly #commits: AutoCommit | null;
  #lastFailure: EngineFailure | null = null;
  #lastIteration = 0;
  #newCommits: () => Promise<CommitRef[]> = async () => [];
  /** The messages of the iterations that wait for the commit at the end. */
  readonly #uncommitted: string[] = [];
  #hasLastPassed = false;

  constructor(job: PromptJob, workspace: FolderWorkspace, meter: Meter) {
    const { options, prompt, config, engines } = job;
    const { file } = prompt.source;
    const { setup, run, git, readOnly } = workspace;
    this.journal = run;
    this.meter = meter;
    this.sharesContext = options.sharesContext;
    this.signals = [prompt.ralph?.signal ? promisePattern(prompt.ralph.signal) : [], options.pattern ?? []].flat();

    this.#job = job;
    this.#workspace = workspace;
    this.#name = options.sessionName ?? (file ? (prompt.ralph ? ralphName(file) : basename(file)) : 'prompt');
    this.#folder = folderFor(job, workspace);
    this.#logs = new AttemptLogs(options.logs);
    this.#scripts = new LoopScripts(workspace, config?.hooks ?? {}, {
      RL_SESSION_NAME: this.#name,
      RL_SESSION_DIR: this.#folder?.path,
      RL_PROMPT_FILE: file ?? undefined,
      RL_TOOL: engines[0].engine.name.replace(/^claude$/, 'claude-code'),
      RL_MODEL: engines[0].models.planning ?? '',
    });
    const logs = this.#logs.folders.filter((folder) => !`${setup.root}/`.startsWith(`${folder}/`));
    const own = [SESSIONS, LAYOUT.memories].map((path) => join(setup.root, path));
    const apart = [...own, ...logs, ...readOnly, ...(file ? [file] : [])];
    this.#commits = options.commit && git && new AutoCommit(workspace, git, apart);
  }

  /** `interrupt` is the session's signal, which a stop between iterations does not abort. */
  async run(interrupt: AbortSignal): Promise<Stop> {
    const workspace = this.#workspace;
    const { run, verifier } = workspace;
    const { engines, prompt, options } = this.#job;
    this.#newCommits = await watchCommits(workspace.git);
    await this.#commits?.open();
    this.#logs.makeFolders();
    this.#folder?.open(prompt.body, `Run ${run.id}`);
    const pool = run.createPool(engines, this.meter, (engine) => agentOf(engine, workspace, verifier));
    return this.#close(await run.loop(new PromptLoop(options.rules, this), pool), interrupt);
  }

  hear(entry: JournalEntry): void {
    if (entry.type === 'agent-finished') this.#lastFailure = entry.failure;
    this.#logs.hear(entry);
  }

  newCommits(): Promise<CommitRef[]> {
    return this.#newCommits();
  }

  alreadyDone(): Stop | null {
    if (!this.#folder?.wasFinished || this.#commits?.hasLeftOver) return null;
    const fix = `To start afresh, delete ${SESSIONS}/${this.#name}/checklist.md.`;
    return stop('finished', 'Every task of the checklist is already ticked, so no engine was called.', fix);
  }

  async request(turn: Turn, signal: AbortSignal) {
    const { prompt } = this.#job;
    const { iteration } = turn;
    this.#hasLastPassed = false;
    if (iteration > this.#lastIteration) await this.#scripts.hook('preIteration', iteration, {}, signal);
    this.#lastIteration = iteration;
    prompt.reread(this.journal);
    const outputs = new Map<string, string>();
    for (const command of prompt.commands)
      outputs.set(command.name, await runForOutput(command, this.#workspace, signal));
    const request = iterationRequest(this.#job, this.#workspace, { iteration, outputs, folder: this.#folder });
    return { ...request, streamLogs: this.#logs.streamsFor(turn) };
  }

  check(signal: AbortSignal): Promise<Failure | null> {
    return (this.#commits ?? this.#workspace).check(signal);
  }

  async checkAndCommit({ iteration }: Turn, said: string, signal: AbortSignal): Promise<Failure | null> {
    const message = this.#messageFor(said, iteration);
    const commitsNow = this.#job.options.commit?.when === 'per-iteration';
    if (message !== null && commitsNow && (await this.#commits?.hasWork()))
      return this.#commits?.commit(message, signal) ?? null;
    const red = await this.check(signal);
    this.#hasLastPassed = !red && !signal.aborted;
    if (this.#hasLastPassed && message !== null && !commitsNow) this.#uncommitted.push(message);
    return red;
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

  async #close(given: Stop, interrupt: AbortSignal): Promise<Stop> {
    const { run } = this.#workspace;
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
    if (!this.#commits || subject === undefined || !(await this.#commits.hasWork())) return null;
    const body = messages.map((message) => `- ${message}`).join('\n');
    const refusal = signal.aborted ? null : await this.#commits.commit(paragraphs(subject, body), signal);
    for (const commit of await this.newCommits()) this.journal.record({ type: 'committed', commit });
    // If the last iteration failed its checks, the run's ending says so already.
    const isKnownRed = refusal?.fault === 'check' && !this.#hasLastPassed;
    if (refusal && !isKnownRed && !signal.aborted)
      return stop('needs-person', `Nothing is committed: ${refusal.summary}`, 'The work is in the tree.');
    if (refusal || (signal.aborted && (await this.#commits.hasWork())))
      warn(
        this.journal,
        `Nothing is committed, as ${signal.aborted ? 'the run was cut short' : 'the checks fail'}. The work is in the tree.`,
      );
    return null;
  }

  #messageFor(said: string, iteration: number): string | null {
    const { commit } = this.#job.options;
    return commit && commitMessage(said, commit.template, { iteration, sessionName: this.#name });
  }
}
