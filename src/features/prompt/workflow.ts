import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LAYOUT } from '../../formats/layout.ts';
import { fenced, gist, paragraphs } from '../../formats/wording.ts';
import type { AgentRequest, EngineFailure, EngineSession } from '../../kernel/agent.ts';
import { type CommitRef, note, type RunEvent } from '../../kernel/events.ts';
import type { Meter } from '../../kernel/meter.ts';
import { type Agent, type Failure, failure, type Step, type Workflow } from '../../kernel/ports.ts';
import { INTERRUPTED, type Stop, stop } from '../../kernel/stop.ts';
import { agentOf } from '../../run/agents/agent.ts';
import type { ResolvedEngine } from '../../run/agents/engines.ts';
import { RALPH_MEMORIES } from '../../run/memory/store.ts';
import type { FolderWorkspace } from '../../run/without-plan.ts';
import { systemClock } from '../../system/clock.ts';
import { AttemptLogs } from './attempt-logs.ts';
import { AutoCommit } from './auto-commit.ts';
import { runForOutput } from './commands.ts';
import { promisePattern, readSignal } from './completion.ts';
import { commitMessage, IterationCommits } from './iteration-commits.ts';
import type { PromptJob } from './job.ts';
import { LoopScripts } from './scripts.ts';
import type { SessionFolder } from './session-folder.ts';
import { type EndedAttempt, SESSIONS } from './session-folder.ts';
import { type AttemptResult, LoopProgress, type Wait } from './stop-rules.ts';

const ALREADY_GREEN = stop('finished', 'The checks already pass, so no engine was called.');
const ONLY_QUOTED =
  'The last answer only quoted the completion signal, so it did not count. When the work is complete, give the signal on a line of its own, with no quotes or code marks.';

/** Sends the same prompt again and again. It counts iterations itself, since a retry is not a new iteration. */
export class PromptLoop implements Workflow {
  readonly #job: PromptJob;
  readonly #workspace: FolderWorkspace;
  readonly #meter: Meter;
  readonly #newCommits: () => Promise<CommitRef[]>;
  readonly #progress: LoopProgress;
  readonly #folder: SessionFolder | null;
  readonly #logs: AttemptLogs;
  readonly #scripts: LoopScripts;
  readonly #autoCommit: AutoCommit | null;
  readonly #commits: IterationCommits | null;
  #wait: { until: number; why: string } | null = null;
  #lastIteration = 0;
  /** With --shared-context, the engine's session that the next call resumes. */
  #engineSession: EngineSession | undefined;
  /** How the last call failed. The pool does not pass on the result of a call that it will repeat. */
  #engineFailure: EngineFailure | null = null;
  /** These two are reported to the agent in the next prompt. */
  #red: Failure | null = null;
  #wasQuoted = false;

  /** `newCommits` gives the commits that were made since it was last called. */
  constructor(job: PromptJob, workspace: FolderWorkspace, meter: Meter, newCommits: () => Promise<CommitRef[]>) {
    const { options, prompt } = job;
    const { setup, git, readOnly } = workspace;
    this.#job = job;
    this.#workspace = workspace;
    this.#meter = meter;
    this.#newCommits = newCommits;
    this.#progress = new LoopProgress(options.rules);
    this.#folder = job.sessionFolder;
    this.#logs = new AttemptLogs(options.logs);
    this.#scripts = new LoopScripts(job, workspace);

    const logs = this.#logs.folders.filter((folder) => !`${setup.root}/`.startsWith(`${folder}/`));
    const own = [SESSIONS, LAYOUT.memories].map((path) => join(setup.root, path));
    const neverCommitted = [own, logs, readOnly, prompt.source.file ?? []].flat();
    this.#autoCommit = options.commit && git && new AutoCommit(workspace, git, neverCommitted, () => prompt.body);
    this.#commits = options.commit && this.#autoCommit && new IterationCommits(this.#autoCommit, options.commit);
  }

  /** `interrupt` is the session's signal. Unlike the run's, it is not aborted by a stop between iterations. */
  async run(interrupt: AbortSignal): Promise<Stop> {
    await this.#autoCommit?.open();
    return this.#iterate(interrupt).finally(() => this.#autoCommit?.close());
  }

  async #iterate(interrupt: AbortSignal): Promise<Stop> {
    const { run } = this.#workspace;
    this.#logs.makeFolders();
    const wasFinished = this.#folder?.open(this.#job.prompt.body, `Run ${run.id}`) ?? false;
    const pool = run.createPool(this.#job.engines, this.#meter, (engine) => this.#agentFor(engine));
    const loopEnding = (await this.#nothingToDo(wasFinished)) ?? (await run.loop(this, pool));

    const { reason, message } = run.control.explain(loopEnding);
    const signal = reason === 'interrupted' ? AbortSignal.abort() : interrupt;
    const ending = (await this.#commits?.commitAtEnd(this.#newCommits, signal)) ?? loopEnding;
    const variables = { RL_STOP_REASON: message, RL_TOTAL_ITERATIONS: `${this.#lastIteration}` };
    await this.#scripts.hook('onComplete', this.#lastIteration, variables, signal);
    this.#folder?.close(run.control.explain(ending));
    return ending;
  }

  async next(signal: AbortSignal): Promise<Step | Stop> {
    const wait = this.#wait;
    this.#wait = null;
    if (wait && !this.#meter.limitReached()) {
      this.#workspace.run.record({ type: 'waiting', ...wait });
      await systemClock.sleepUntil(Math.min(wait.until, this.#meter.deadline ?? Infinity), signal);
    }
    return this.#progress.ending ?? this.#step(signal);
  }

  #agentFor(engine: ResolvedEngine): Agent {
    const { run, verifier } = this.#workspace;
    const record = (event: RunEvent) => {
      run.record(event);
      this.#logs.observe(event);
      if (event.type === 'agent-finished') this.#engineFailure = event.failure;
    };
    return agentOf(engine, this.#workspace, { verifier, journal: { record } });
  }

  /** The ending of a run that needs no call: its goal is green checks or a finished checklist, and the checks pass. */
  async #nothingToDo(wasFinished: boolean): Promise<Stop | null> {
    const { options, name } = this.#job;
    const { untilGreen } = options.rules;
    if (!untilGreen && (!wasFinished || this.#autoCommit?.hasLeftOver)) return null;
    const { signal } = this.#workspace.setup;
    this.#red = await (this.#autoCommit ?? this.#workspace).check(signal);
    if (signal.aborted) return INTERRUPTED;
    if (this.#red) return null;
    if (untilGreen) return ALREADY_GREEN;
    const fix = `To start afresh, delete ${SESSIONS}/${name}/checklist.md.`;
    return stop('finished', 'Every task of the checklist is already ticked, so no engine was called.', fix);
  }

  #step(signal: AbortSignal): Step {
    const { options } = this.#job;
    const { iteration, attempt } = this.#progress;
    const call = { prompt: '', said: '', startedAt: 0, endedAt: 0 };
    let judged: AttemptResult | null = null;
    return {
      kind: 'step',
      begin: async () => {
        const of = options.rules.iterations ?? 0;
        this.#workspace.run.record({ type: 'attempt-started', task: null, attempt: iteration, of });
        const request = await this.#request(iteration, signal);
        call.prompt = request.prompt;
        call.startedAt = Date.now();
        return signal.aborted ? INTERRUPTED : request;
      },
      judge: async (answer) => {
        call.said = answer.text;
        call.endedAt = Date.now();
        if (options.sharesContext) this.#engineSession = answer.session;
        judged = answer.failure ? failedBy(answer.failure) : await this.#judge(call, iteration, signal);
        if (judged.kind === 'passed') return { kind: 'no-commit' };
        return failure(judged.reason, '', judged.kind === 'red' ? 'check' : 'engine');
      },
      settle: async ({ kind }) => {
        const result = kind === 'unfinished' ? this.#resultWithoutAnswer(signal) : judged;
        const tookMs = (call.endedAt || Date.now()) - call.startedAt;
        if (result) await this.#endAttempt({ iteration, attempt, result, said: call.said, tookMs }, signal);
      },
    };
  }

  async #request(iteration: number, signal: AbortSignal): Promise<AgentRequest> {
    const { prompt } = this.#job;
    this.#commits?.beginIteration();
    if (iteration > this.#lastIteration) await this.#scripts.hook('preIteration', iteration, {}, signal);
    this.#lastIteration = iteration;
    prompt.reread(this.#workspace.run);
    const outputs = new Map<string, string>();
    for (const command of prompt.commands)
      outputs.set(command.name, await runForOutput(command, this.#workspace, signal));
    const request = iterationRequest(this.#job, this.#workspace, iteration, outputs);
    const red = this.#red;
    const feedback = paragraphs(
      red && `# The checks fail\n\nThe work counts only once this is fixed: ${red.summary}`,
      red?.detail && fenced(red.detail),
      this.#wasQuoted && ONLY_QUOTED,
    );
    const streamLogs = this.#logs.streamsFor(iteration);
    return { ...request, prompt: paragraphs(request.prompt, feedback), resume: this.#engineSession, streamLogs };
  }

  async #judge(
    { said, prompt }: { said: string; prompt: string },
    iteration: number,
    signal: AbortSignal,
  ): Promise<AttemptResult> {
    const { options } = this.#job;
    const { ralph } = this.#job.prompt;
    const { run } = this.#workspace;
    const patterns = [ralph?.signal ? promisePattern(ralph.signal) : [], options.pattern ?? []].flat();
    const readings = patterns.map((pattern) => readSignal(said, prompt, pattern));
    const claimsDone = readings.includes('given');
    this.#wasQuoted = !claimsDone && readings.includes('quoted');
    const message = this.#commitMessage(said, iteration) ?? '';
    this.#red = await (this.#commits?.checkAndCommit(message, signal) ?? this.#workspace.check(signal));
    if (signal.aborted) return { kind: 'red', reason: 'interrupted' };
    if (this.#red && claimsDone) note(run, 'The agent says that it is done, which counts only once the checks pass.');
    if (this.#wasQuoted) note(run, 'The completion signal was only quoted or echoed, so it does not count.');
    if (this.#red) return { kind: 'red', reason: this.#red.summary };
    if (claimsDone) return { kind: 'passed', done: 'The agent said that it is done' };
    if (await this.#scripts.saysStop(iteration, signal)) return { kind: 'passed', done: 'The stop script passed' };
    const isTicked = this.#folder?.isTickedOff(this.#job.prompt.body);
    return { kind: 'passed', done: isTicked ? 'Every task of the checklist is ticked' : null };
  }

  /** A program that would not start counts as a failed attempt. A call that the service rejected does not. */
  #resultWithoutAnswer(signal: AbortSignal): AttemptResult | null {
    const cause = signal.aborted ? null : this.#engineFailure;
    if (cause?.kind === 'overload') this.#scheduleWait(this.#progress.recordOverload());
    return cause?.kind === 'no-start' ? failedBy(cause) : null;
  }

  async #endAttempt(ended: EndedAttempt, signal: AbortSignal): Promise<void> {
    const { iteration, result, said, tookMs } = ended;
    const { run, role } = this.#workspace;
    const commits = await this.#newCommits();
    run.record({
      type: 'iterated',
      iteration,
      role,
      failure: result.kind === 'passed' ? null : result.reason,
      commits,
    });
    this.#folder?.record(ended, commits, result.kind === 'passed' ? this.#commitMessage(said, iteration) : null);
    const variables = { RL_EXIT_CODE: result.kind === 'failed' ? '1' : '0' };
    if (result.kind === 'failed') await this.#scripts.hook('onError', iteration, variables, signal);
    await this.#scripts.hook('postIteration', iteration, variables, signal);
    this.#scheduleWait(this.#progress.record(result, tookMs));
  }

  #scheduleWait(wait: Wait | null): void {
    this.#wait = wait && { until: Date.now() + wait.ms, why: wait.why };
  }

  #commitMessage(said: string, iteration: number): string | null {
    const { options, name } = this.#job;
    return options.commit && commitMessage(said, options.commit.template, { iteration, sessionName: name });
  }
}

/** The user's prompt comes first. Nothing is added to it unless a feature that they chose needs the agent's help. */
export function iterationRequest(
  { prompt, options, sessionFolder }: PromptJob,
  { setup, run, role, readOnly }: FolderWorkspace,
  iteration: number,
  commandOutputs: ReadonlyMap<string, string>,
): AgentRequest {
  const hasLessons = [LAYOUT.memories, RALPH_MEMORIES].some((path) => existsSync(join(setup.root, path)));
  return {
    role,
    access: { kind: 'project', readOnly },
    permissionMode: options.permissionMode,
    prompt: paragraphs(
      prompt.render(commandOutputs, iteration, options.rules.iterations),
      sessionFolder?.instructions(prompt.body),
      hasLessons && run.lessons.section(prompt.body),
      options.commit &&
        'Your work is committed for you. End your answer with a line that describes it:\nCOMMIT_MSG: <type>(<scope>): <what changed>',
    ),
  };
}

function failedBy({ kind, message }: EngineFailure): AttemptResult {
  return { kind: 'failed', reason: gist(message, 300), hasStarted: kind !== 'no-start' };
}
