import { stateDirOf } from '../../config/project.ts';
import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { paragraphs } from '../../formats/wording.ts';
import { listRuns, type RunFolder } from '../../journal/runs.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { agentInboxOf } from '../inbox/agents.ts';
import { clearEdits, type PendingEdit, pendingEdits, postEdit } from './pending.ts';
import { memoryDigest } from './relevance.ts';
import { readMemories, saveLessons } from './store.ts';

const DIGEST_BYTES = 900;

const HOW_TO_ADD =
  'To spare later agents a discovery that cost you time, and that not every task needs, run `vralphy memory add "..." --type fix --tags a,b`. The other types are pattern, decision and context.';

/** Gives a run's briefs their lessons, and saves the lessons that its agents add. */
export class Lessons {
  readonly #inbox: string;
  readonly #setup: Setup;
  readonly #journal: Journal;
  /** The saved edits. They stay in the inbox until the run ends, since a worker's copy of the file may lack them. */
  readonly #saved = new Set<string>();
  #hasWarned = false;

  constructor(setup: Setup, journal: Journal, inbox: string) {
    this.#inbox = inbox;
    this.#setup = setup;
    this.#journal = journal;
  }

  /** Takes over the edits that the previous run left in its inbox. */
  open(run: RunFolder): void {
    const earlier = agentInboxOf(
      listRuns(stateDirOf(this.#setup, this.#setup.env)).findLast(({ id }) => id !== run.id),
    );
    const left = pendingEdits(earlier);
    for (const { id, memory } of left) postEdit(this.#inbox, id, memory);
    if (earlier) clearEdits(earlier, left);
  }

  /** For a brief: the lessons that are most relevant to `about`, within a fixed size, and how to add one. */
  section(about: string): string {
    const digest = this.#warnOnError(() =>
      memoryDigest(readMemories(this.#setup, this.#unsaved()), about, DIGEST_BYTES),
    );
    return paragraphs('# Lessons', digest, HOW_TO_ADD);
  }

  /** Writes what is new into the project's file. Returns whether that changed. */
  save(): boolean {
    const edits = this.#unsaved();
    const hasChanged = this.#warnOnError(() => saveLessons(this.#setup, edits));
    if (hasChanged !== undefined) for (const { name } of edits) this.#saved.add(name);
    return hasChanged ?? false;
  }

  close(): void {
    this.save();
    clearEdits(
      this.#inbox,
      pendingEdits(this.#inbox).filter(({ name }) => this.#saved.has(name)),
    );
  }

  #unsaved(): PendingEdit[] {
    return pendingEdits(this.#inbox).filter(({ name }) => !this.#saved.has(name));
  }

  /** A broken file of lessons is no reason to end a run. */
  #warnOnError<Result>(act: () => Result): Result | undefined {
    try {
      return act();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (!this.#hasWarned) warn(this.#journal, `Lessons are left out: ${error.message} ${error.fix}`);
      this.#hasWarned = true;
      return undefined;
    }
  }
}
