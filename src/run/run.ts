import { delimiter, join } from 'node:path';
import { usesBot } from '../config/bot-settings.ts';
import { stateDirOf } from '../config/project.ts';
import type { Setup } from '../config/setup.ts';
import { asUserError, messageOf } from '../errors.ts';
import type { TaskEdit } from '../features/tasks/changes.ts';
import { LAYOUT } from '../formats/layout.ts';
import { gist } from '../formats/wording.ts';
import { serveInbox } from '../journal/inbox.ts';
import { createRun, newRunId, type RunFolder, runFolder } from '../journal/runs.ts';
import { JournalWriter } from '../journal/writer.ts';
import { type Journal, type JournalEntry, type Limits, type RunEvent, type RunHeader, warn } from '../kernel/events.ts';
import { type LoopPorts, runLoop } from '../kernel/loop.ts';
import { Meter } from '../kernel/meter.ts';
import type { Workflow } from '../kernel/ports.ts';
import { RUN_AGAIN, type Stop, stop } from '../kernel/stop.ts';
import { mainScript, packagePath } from '../package-files.ts';
import type { PlanFile } from '../plan/plan-file.ts';
import { systemClock } from '../system/clock.ts';
import type { Environment } from '../system/command.ts';
import { readIfPresent, writeWhole } from '../system/files.ts';
import { ownIdentity } from '../system/identity.ts';
import { keepAwake } from '../system/keep-awake.ts';
import type { Sandbox } from '../system/sandbox/sandbox.ts';
import { startWatchdog } from '../system/watchdog.ts';
import { serveQuestions } from './ask/channel.ts';
import { AskDesk } from './ask/pending-questions.ts';
import { Control } from './control/control.ts';
import { HELD_BACK } from './hooks/hooks.ts';
import { Lessons } from './memory/lessons.ts';
import type { Message } from './messages.ts';
import { type Reactions, reactionsTo } from './reactions.ts';

export const NO_LIMITS: Limits = { attempts: null, usd: null, tokens: null, until: null };

/** A run's header, but for what the run knows itself. */
export type Opening = Omit<RunHeader, 'runId' | 'process'>;

/** A folder in which a run's agents and checks work. */
export interface Ground {
  setup: Setup;
  run: Run;
  journal: Journal;
  env: Run['variables'];
  logFile: Run['logFile'];
  sandbox: Sandbox | null;
  /** Absolute paths that neither agents nor checks may write. */
  readOnly: readonly string[];
}

/** A run's identity, journal and logs. Outside `conduct` it leaves no trace, and its notices go straight to the user. */
export class Run implements Journal {
  readonly id = newRunId();
  readonly folder: RunFolder;
  readonly control = new Control(this, systemClock);
  readonly asks = new AskDesk(this);
  /** Makes the user's edits to the plan while a build holds it. */
  editor: ((edit: TaskEdit) => string) | null = null;
  /** Each hears every entry as it is written. */
  readonly listeners: ((entry: JournalEntry) => void)[] = [(entry) => this.asks.hear(entry)];
  readonly lessons: Lessons;
  /** Its signal also aborts when the user stops the run. */
  readonly setup: Setup;
  /** Holds the run to its limits, from the time that it is conducted. */
  meter = new Meter(NO_LIMITS, systemClock);
  #writer: JournalWriter | null = null;
  #reactions: Reactions | null = null;
  #files = 0;

  constructor(setup: Setup) {
    this.setup = { ...setup, signal: AbortSignal.any([setup.signal, this.control.signal]) };
    this.lessons = new Lessons(setup, this);
    this.folder = runFolder(stateDirOf(setup, setup.env), this.id);
  }

  record(event: RunEvent): void {
    if (this.#writer) this.#writer.record(event);
    else if (event.type === 'notice') this.setup.view.say(event.level, this.setup.redact(event.text));
  }

  journalOf(worker: number | undefined): Journal {
    return { record: (event) => this.record({ ...event, worker }) };
  }

  /** A new path in the run's folder. Names sort in the order of events. */
  newFile(name: string): string {
    return join(this.folder.path, `${String(++this.#files).padStart(4, '0')}-${name}`);
  }

  readonly logFile = (name: string): string => this.newFile(`${name}.log`);

  /** What engines, checks and hooks are told, with the running vralphy on their PATH. */
  variables(role: string, taskId?: string, planFile: string = LAYOUT.plan): Environment {
    const planPath = join(this.setup.root, planFile);
    return {
      VRALPHY_RUN_ID: this.id,
      VRALPHY_ROLE: role,
      VRALPHY_PLAN_FILE: planPath,
      VRALPHY_TASK_ID: taskId,
      VRALPHY_JOURNAL: this.folder.journal,
      VRALPHY_MEMORY_INBOX: this.lessons.inbox,
      VRALPHY_SELF_NODE: process.execPath,
      VRALPHY_SELF_MAIN: mainScript(),
      PATH: [packagePath('templates/path'), this.setup.env.PATH ?? '/usr/bin:/bin'].join(delimiter),
    };
  }

  planFile(path: string = LAYOUT.plan): PlanFile {
    const file = join(this.setup.root, path);
    return {
      read: () => readIfPresent(file),
      write(text) {
        if (readIfPresent(file) !== text) writeWhole(file, text);
      },
      keepProposal: (text) => {
        const kept = this.newFile('plan.md');
        writeWhole(kept, this.setup.redact(text));
        return kept;
      },
    };
  }

  /** Runs `work` between the journal's first and last lines, awake and watched. `sumUp` follows it, even if it never began. */
  async conduct(opening: Opening, work: () => Promise<Stop>, sumUp?: () => void): Promise<Stop> {
    const { redact, view, env, wayOn } = this.setup;
    createRun(stateDirOf(this.setup, env), this.id);
    this.lessons.open(this.folder);
    this.meter = new Meter(opening.limits, systemClock);
    this.#reactions = reactionsTo(this, opening);
    this.#writer = new JournalWriter(this.folder.journal, redact, (entry) => {
      view.show(entry);
      for (const hear of this.listeners) hear(entry);
    });
    const watchdog = startWatchdog({ runId: this.id, pulseFile: this.folder.pulse });
    const awake = keepAwake(env);
    const inbox = serveInbox<Message>(this.folder, (message) => this.#answer(message));
    const questions = serveQuestions(this.lessons.inbox, (question) => this.asks.take(question));
    let seeOff: (() => Promise<void>) | undefined;
    try {
      view.offer?.(this.control);
      this.record({ type: 'run-started', header: { ...opening, runId: this.id, process: ownIdentity() } });
      if (usesBot(this.setup)) seeOff = (await import('./bot/process.ts')).startBotProcess(this.setup, this);
      const working = this.#reactions?.hooks?.aroundRun(work, endingOf) ?? work();
      const given = this.control.explain(await working.finally(sumUp));
      const ending = wayOn ? withWayOn(given, wayOn) : given;
      for (const text of this.control.unheard) warn(this, `No brief was left to carry this: ${gist(text, 200)}`);
      this.record({ type: 'run-ended', stop: ending });
      return ending;
    } catch (error) {
      this.record({ type: 'run-ended', stop: endingOf(error) });
      throw error;
    } finally {
      inbox.close();
      questions.close();
      awake.release();
      const watchdogExit = watchdog.stop();
      this.#writer = null;
      this.lessons.close();
      await Promise.all([watchdogExit, this.#reactions?.notifier.close(), seeOff?.()]);
    }
  }

  /** Runs a workflow as far as the user and their hooks let it go on. */
  async loop(
    workflow: Workflow,
    { worker, ...own }: Pick<LoopPorts, 'pool' | 'landing'> & { worker?: number },
    signal = this.setup.signal,
  ): Promise<Stop> {
    const { meter } = this;
    const ports = { ...own, meter, journal: this.journalOf(worker) };
    const hooked = this.#reactions?.hooks?.around(workflow, meter, worker) ?? workflow;
    const governed = this.control.govern(hooked, meter);
    for (;;) {
      const ending = await runLoop(governed, ports, signal);
      if (ending !== HELD_BACK) return ending;
    }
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
        return this.asks.answer({ ...message, text: this.setup.redact(message.text) });
      case 'edit':
        return this.editor?.(message.edit) ?? null;
    }
  }
}

function withWayOn(ending: Stop, wayOn: string): Stop {
  const { fix } = ending;
  return { ...ending, fix: fix === RUN_AGAIN ? wayOn : fix && `${fix}\n${wayOn}` };
}

function endingOf(error: unknown): Stop {
  return stop('error', messageOf(error), asUserError(error)?.fix);
}
