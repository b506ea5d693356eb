import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { counted, gist } from '../../../formats/wording.ts';
import type { AgentRequest } from '../../../kernel/agent.ts';
import { type CommitRef, type Journal, note, warn } from '../../../kernel/events.ts';
import { failure, type Step } from '../../../kernel/ports.ts';
import { packagePath } from '../../../package-files.ts';
import { extensionsSection, guideSection, loadProjectContext } from '../../../run/briefing/project-context.ts';
import type { FolderWorkspace } from '../../../run/without-plan.ts';
import type { Environment } from '../../../system/command.ts';
import { readIfPresent } from '../../../system/files.ts';
import { TOPICS } from '../collection/topics.ts';
import { type HatEvent, readEvents, taggedEvents } from '../events.ts';
import type { HatsJob } from '../job.ts';
import { saveHats } from '../saved.ts';
import { readWorkItems, type WorkItem } from '../work-items.ts';
import { hatBrief } from './brief.ts';
import type { EventQueue } from './event-queue.ts';
import { type QueueState, roleOf, type Turn } from './event-queue.ts';

interface TurnHandlers {
  /** Evaluates the events of an agent that finished. `apply` is called only if the turn is not cut off after that. */
  evaluate(events: HatEvent[], said: string): Promise<{ refusal: string | null; apply(): void }>;
  /** Called instead when the agent did not finish. */
  crashed(why: string): void;
}

/** Makes each turn a step of the kernel. It keeps the files, in the agents' inbox, for hats' events and tasks. */
export class Turns {
  readonly #job: HatsJob;
  readonly #workspace: FolderWorkspace;
  readonly #queue: EventQueue;
  readonly #newCommits: () => Promise<CommitRef[]>;
  readonly #requestFor: ReturnType<typeof turnRequests>;
  readonly #folder: string;
  readonly #workFile: string;
  #count = 0;

  /** `newCommits` gives the commits that were made since it was last called. */
  constructor(job: HatsJob, workspace: FolderWorkspace, queue: EventQueue, newCommits: () => Promise<CommitRef[]>) {
    this.#job = job;
    this.#workspace = workspace;
    this.#queue = queue;
    this.#newCommits = newCommits;
    this.#requestFor = turnRequests(job, workspace, queue.state);
    this.#folder = join(workspace.run.agentInbox, 'hats');
    this.#workFile = join(this.#folder, 'tasks.jsonl');
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeFileSync(this.#workFile, (job.earlier?.items ?? []).map((item) => `${JSON.stringify(item)}\n`).join(''));
  }

  workItems(): WorkItem[] {
    return readWorkItems(readIfPresent(this.#workFile) ?? '');
  }

  /** Saves the run's state for `--continue`. */
  save(): void {
    const { subject, objective } = this.#job;
    saveHats(this.#workspace.setup, { subject, objective, board: this.#queue.state, items: this.workItems() });
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  step(turn: Turn, handlers: TurnHandlers, worker?: number): Step {
    const journal = this.#workspace.run.journalOf(worker);
    let iteration = 0;
    let apply = () => {};
    return {
      kind: 'step',
      begin: async () => {
        iteration = ++this.#count;
        const request = this.#requestFor(turn, this.workItems());
        journal.record({ type: 'attempt-started', task: null, attempt: iteration, of: this.#job.attempts ?? 0 });
        return { ...request, extraEnv: this.#variables(turn, iteration), worker };
      },
      judge: async ({ failure: crash, text }) => {
        const evaluated = crash
          ? { refusal: crash.message, apply: () => handlers.crashed(crash.message) }
          : await handlers.evaluate(this.#eventsOf(turn, iteration, text, journal), text);
        apply = () => evaluated.apply();
        return evaluated.refusal === null ? { kind: 'no-commit' } : failure(evaluated.refusal);
      },
      settle: async (outcome) => {
        if (outcome.kind === 'unfinished') return;
        const refusal = outcome.kind === 'failed' ? outcome.summary : null;
        const commits = await this.#newCommits();
        journal.record({ type: 'iterated', iteration, role: roleOf(turn.hat), failure: refusal, commits });
        apply();
        this.save();
      },
    };
  }

  /** Each call has its own file, so that no event is credited to another hat or outlives a failed call. */
  #eventsFile(iteration: number): string {
    return join(this.#folder, `events-${iteration}.jsonl`);
  }

  #variables({ hat, wave }: Turn, iteration: number): Environment {
    return {
      PATH: [packagePath('templates/hats/path'), this.#workspace.env(roleOf(hat)).PATH].join(delimiter),
      VRALPHY_EVENTS_FILE: this.#eventsFile(iteration),
      VRALPHY_WORK_FILE: this.#workFile,
      RALPH_EVENTS_FILE: this.#eventsFile(iteration),
      RALPH_WAVE_WORKER: wave && '1',
      RALPH_WAVE_ID: wave?.id,
      RALPH_WAVE_INDEX: wave && String(wave.index),
    };
  }

  /** Progress events are only shown to the user. */
  #eventsOf(turn: Turn, iteration: number, said: string, journal: Journal): HatEvent[] {
    const role = roleOf(turn.hat);
    const { events: all, malformed } = readEvents(readIfPresent(this.#eventsFile(iteration)) ?? '');
    if (malformed > 0) warn(journal, `${role} wrote ${counted(malformed, 'line')} with no valid event.`);
    for (const { payload } of all.filter(({ topic }) => topic === TOPICS.progress))
      note(journal, `${role}: ${gist(payload, 1000)}`);
    const events = all.filter(({ topic }) => topic !== TOPICS.progress);
    return events.length > 0 ? events : eventsInMessage(said, turn, this.#job.collection.completion);
  }
}

/** Returns a function that makes the request for a turn, from the files and the queue as they are at that time. */
export function turnRequests(
  { collection, objective, engines }: HatsJob,
  { setup, readOnly, run }: FolderWorkspace,
  state: QueueState,
) {
  const projectContext = loadProjectContext(setup, engines);
  const checks = setup.settings.checks.map((check) => check.run);
  return (turn: Turn, items: WorkItem[]): AgentRequest => {
    const { scratchpad } = turn.hat ?? collection;
    const notes = scratchpad && readIfPresent(resolve(setup.root, scratchpad));
    const about = [objective, ...turn.events.map(({ payload }) => payload)].join('\n');
    const context = projectContext(about);
    const lessons = collection.usesMemory ? run.lessons.section(about) : null;
    const sections = [guideSection(context), extensionsSection(context), lessons];
    const prompt = hatBrief(turn, { collection, objective, state, checks, notes, items, sections });
    return { role: roleOf(turn.hat), prompt, access: { kind: 'project', readOnly } };
  };
}

/** For an agent that emitted nothing: its event tags, the completion topic as its last line, or its default topic. */
function eventsInMessage(said: string, { hat }: Turn, completion: string): HatEvent[] {
  const tagged = taggedEvents(said);
  if (tagged.length > 0) return tagged;
  const lines = said.trim().split('\n');
  if (lines.at(-1)?.trim() === completion)
    return [{ topic: completion, payload: lines.slice(0, -1).join('\n').trim() }];
  const topic = hat?.defaultTopic;
  return topic && topic !== completion ? [{ topic, payload: said.trim() }] : [];
}
