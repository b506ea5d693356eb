// Every command that changes a checkout starts the same way: `openRun` takes the lock, the command opens a workspace
// and refuses whatever it must, and `Run.execute` does the work between the journal's first and last entries.

import { delimiter, join } from 'node:path';
import type { Verifier } from '../checks/verifier.ts';
import { usesBot } from '../config/bot.ts';
import { flagOf } from '../config/plan-source.ts';
import { stateDirOf } from '../config/project.ts';
import type { Setup } from '../config/setup.ts';
import { requireOwnFilesCheckedOut } from '../config/sparse-checkout.ts';
import { specsOfPlan } from '../config/specs.ts';
import { asUserError, messageOf } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { gist } from '../formats/wording.ts';
import { CommitRules } from '../git/commit-rules.ts';
import { allRuns } from '../journal/find-runs.ts';
import { createRun, newRunId, type RunFolder, runFolder } from '../journal/runs.ts';
import { withAdvice } from '../journal/status.ts';
import { JournalWriter } from '../journal/writer.ts';
import { EnginePool } from '../kernel/engine-pool.ts';
import { type Journal, type JournalEntry, type RunEvent, type RunHeader, warn } from '../kernel/events.ts';
import { runLoop } from '../kernel/loop.ts';
import type { Meter } from '../kernel/meter.ts';
import type { Agent, Workflow } from '../kernel/ports.ts';
import { INITIAL_STATE, type RunState, reduce } from '../kernel/state.ts';
import { type Stop, stop } from '../kernel/stop.ts';
import { mainScript, packagePath } from '../package-files.ts';
import type { Plan } from '../plan/parse.ts';
import { countTasks } from '../plan/task-counts.ts';
import { systemClock } from '../system/clock.ts';
import type { Environment } from '../system/command.ts';
import { ownIdentity } from '../system/identity.ts';
import { keepAwake } from '../system/keep-awake.ts';
import { startWatchdog } from '../system/watchdog.ts';
import type { RunContext } from '../workspace/workspace.ts';
import type { EngineList, ResolvedEngine } from './agents/engines.ts';
import { mcpOverview } from './agents/mcp-servers.ts';
import { startBotProcess } from './bot/process.ts';
import { Control } from './control.ts';
import { Hooks } from './hooks.ts';
import { newAgentInbox, publishAgentInbox } from './inbox/agents.ts';
import { type Message, serveOwnerInbox } from './inbox/owner.ts';
import { withCheckoutLock } from './lock.ts';
import { Lessons } from './memory/lessons.ts';
import { Notifier } from './notify/notifier.ts';
import { type AnswerListener, PendingQuestions, serveQuestions } from './questions.ts';

/** What a command gives a run to do. */
export interface Execution extends Pick<RunHeader, 'workflow' | 'branch' | 'sandbox'> {
  engines: readonly ResolvedEngine[];
  meter: Meter;
  verifier: Verifier;
  plan?: Plan;
  /** More for the journal's first entry. */
  header?: Partial<RunHeader>;
  work(): Promise<Stop>;
  /** Called just before the journal's last entry, even if a hook kept `work` from starting. */
  sumUp?(): void;
  onEntry?(entry: JournalEntry): void;
  /** Makes the user's edit to the plan, and returns what to tell them. `null` means that it cannot now. */
  onEdit?(edit: object): string | null;
  onAnswer?: AnswerListener;
}

/** Gives `work` a run that holds the checkout's lock. If another run holds it, `delegate` may hand the request to that one. */
export async function openRun<Result>(
  setup: Setup,
  work: (run: Run) => Promise<Result>,
  delegate?: (live: RunFolder) => Promise<Result | null>,
): Promise<Result> {
  await requireOwnFilesCheckedOut(setup);
  return withCheckoutLock(setup, () => work(new Run(setup, { holdsLock: !setup.flags.dryRun })), delegate);
}

/** Ends a dry run, by printing what a real one would do. */
export function endDryRun({ view }: Setup, text: string): Stop {
  view.say('result', text);
  return stop('finished', 'Nothing was changed.');
}

/** A run's identity, journal and logs. Outside `execute` it writes nothing, and its notices go straight to the user. */
export class Run implements Journal, RunContext {
  readonly id: string;
  readonly folder: RunFolder;
  /** Its signal also aborts when the user stops the run. */
  readonly setup: Setup;
  readonly holdsLock: boolean;
  readonly control = new Control(this);
  readonly questions = new PendingQuestions(this, (...exchange) => this.#active?.job.onAnswer?.(...exchange));
  readonly commitRules = new CommitRules(this);
  readonly agentInbox: string;
  readonly lessons: Lessons;
  #state = INITIAL_STATE;
  /** Present while `execute` is at work. */
  #active: { job: Execution; writer: JournalWriter; hooks: Hooks | null } | null = null;
  #files = 0;

  constructor(setup: Setup, { holdsLock = false } = {}) {
    this.setup = { ...setup, signal: AbortSignal.any([setup.signal, this.control.signal]) };
    this.holdsLock = holdsLock;
    this.id = newRunId(allRuns(setup).at(-1)?.id);
    this.folder = runFolder(stateDirOf(setup, setup.env), this.id);
    this.agentInbox = newAgentInbox(setup.env);
    this.lessons = new Lessons(setup, this, this.agentInbox);
  }

  get state(): RunState {
    return this.#state;
  }

  record(event: RunEvent): void {
    if (this.#active) this.#active.writer.record(event);
    else if (event.type === 'notice') this.setup.view.say(event.level, this.setup.redact(event.text));
  }

  journalOf(worker: number | undefined): Journal {
    return { record: (event) => this.record({ ...event, worker }) };
  }

  /** A new path in the run's folder. Names sort in the order of events. */
  newFile(name: string): string {
    return join(this.folder.path, `${String(++this.#files).padStart(4, '0')}-${name}`);
  }

  /** What engines, checks and hooks are told, with the running vralphy on their PATH. */
  variables(role: string, taskId?: string): Environment {
    const { root, planSource } = this.setup;
    return {
      VRALPHY_RUN_ID: this.id,
      VRALPHY_ROLE: role,
      VRALPHY_PLAN_FILE: join(root, planSource.path),
      VRALPHY_PLAN: flagOf(planSource),
      VRALPHY_TASK_ID: taskId,
      VRALPHY_JOURNAL: this.folder.journal,
      VRALPHY_MEMORY_INBOX: this.agentInbox,
      VRALPHY_SELF_NODE: process.execPath,
      VRALPHY_SELF_MAIN: mainScript(),
      PATH: [packagePath('templates/path'), this.setup.env.PATH ?? '/usr/bin:/bin'].join(delimiter),
    };
  }

  /** Does the job with its journal open, the machine kept awake, and a watchdog that cleans up if this process is killed. */
  async execute(job: Execution): Promise<Stop> {
    const { redact, view, env, settings } = this.setup;
    const header = this.#headerOf(job);
    createRun(stateDirOf(this.setup, env), this.id);
    publishAgentInbox(this.folder, this.agentInbox);
    this.lessons.open(this.folder);
    // A merge calls no engine, so the user's hooks and notifications have nothing to follow.
    const callsEngines = job.engines.length > 0;
    const hooks = callsEngines && settings.hooks.length > 0 ? new Hooks(this, header) : null;
    const notifier = callsEngines ? new Notifier(this.setup, this) : null;
    const writer = new JournalWriter(this.folder.journal, redact, (entry) => {
      this.#state = reduce(this.#state, entry);
      view.show(entry);
      this.questions.observe(entry);
      job.onEntry?.(entry);
      hooks?.observe(entry);
      notifier?.observe(entry, this.#state);
    });
    this.#active = { job, writer, hooks };
    const watchdog = startWatchdog({ runId: this.id, pulseFile: this.folder.pulse });
    const awake = keepAwake(env);
    const ownerInbox = serveOwnerInbox(this.folder, (message) => this.#answer(message));
    const questions = serveQuestions(this.agentInbox, (question) => this.questions.add(question));
    let awaitBot: (() => Promise<void>) | undefined;
    try {
      view.offer?.(this.control);
      this.record({ type: 'run-started', header });
      if (usesBot(this.setup)) awaitBot = startBotProcess(this.setup, this);
      await this.setup.secrets.reread(this.setup);
      const working = hooks?.aroundRun(() => job.work(), endingOf) ?? job.work();
      const given = this.control.explain(await working.finally(() => job.sumUp?.()));
      const ending = withAdvice(given, this.#state);
      for (const text of this.control.undelivered)
        warn(this, `The run ended before an agent got this: ${gist(text, 200)}`);
      this.record({ type: 'run-ended', stop: ending });
      return ending;
    } catch (error) {
      this.record({ type: 'run-ended', stop: endingOf(error) });
      throw error;
    } finally {
      ownerInbox.close();
      questions.close();
      awake.release();
      this.#active = null;
      this.lessons.close();
      await Promise.all([watchdog.stop(), notifier?.close(), awaitBot?.()]);
    }
  }

  /** A pool with one agent for each engine, in their order of preference. */
  createPool([first, ...rest]: EngineList, meter: Meter, agentFor: (engine: ResolvedEngine) => Agent): EnginePool {
    return new EnginePool([agentFor(first), ...rest.map(agentFor)], meter, { journal: this, clock: systemClock });
  }

  /** Runs the kernel's loop on a workflow, with the user's hooks and their pauses, stops and guidance around each step. */
  loop(workflow: Workflow, pool: EnginePool, worker?: number, signal = this.setup.signal): Promise<Stop> {
    const hooked = this.#active?.hooks?.around(workflow, worker) ?? workflow;
    return runLoop(this.control.around(hooked, pool.meter), pool, signal);
  }

  #headerOf({ workflow, branch, sandbox, engines, meter, verifier, plan, header }: Execution): RunHeader {
    const { root, settings, planSource } = this.setup;
    return {
      runId: this.id,
      process: ownIdentity(),
      workflow,
      plan: planSource.name === LAYOUT.plan ? undefined : planSource.name,
      planFlag: flagOf(planSource),
      branch,
      sandbox,
      limits: meter.limits,
      agents: engines.map(({ label }) => label),
      tasks: countTasks(plan ?? { tasks: [] }),
      specs: plan ? specsOfPlan(root, plan).length : 0,
      timeoutMs: settings.timeout,
      idleTimeoutMs: settings.idleTimeout,
      checks: verifier.checks.current.map(({ name }) => name),
      tasksWithoutCheck: plan?.tasks.filter(({ state, checks }) => state === 'open' && checks.length === 0).length,
      acceptedFailures: verifier.accepted.names,
      push: false,
      mcp: workflow === 'build' || header?.free ? mcpOverview(engines) : undefined,
      ...header,
    };
  }

  #answer(message: Message): string | null {
    switch (message.kind) {
      case 'pause':
        return this.control.pause();
      case 'resume':
        return this.control.resume();
      case 'stop':
        return this.control.stop(message);
      case 'steer':
        return this.control.steer(message.text, message.keep);
      case 'answer':
        return this.questions.answer({ ...message, text: this.setup.redact(message.text) });
      case 'edit':
        return this.#active?.job.onEdit?.(message.edit) ?? null;
    }
  }
}

function endingOf(error: unknown): Stop {
  return stop('error', messageOf(error), asUserError(error)?.fix);
}
