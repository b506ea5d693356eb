import { stateDirOf } from '../../config/project.ts';
import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { paragraphs } from '../../formats/wording.ts';
import { listRuns, type RunFolder } from '../../journal/runs.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { agentInboxOf } from '../inbox/agents.ts';
import { clearNotes, type Note, notesIn, postNote } from './notes.ts';
import { memoryDigest } from './relevance.ts';
import { fileLessons, readMemories } from './store.ts';

const DIGEST_BYTES = 900;

const HOW_TO_ADD =
  'To spare later agents a discovery that cost you time, and that not every task needs, run `vralphy memory add "..." --type fix --tags a,b`. The other types are pattern, decision and context.';

/** The lessons of one run: where its agents leave them, and their way into the project's file. */
export class Lessons {
  readonly #inbox: string;
  readonly #setup: Setup;
  readonly #journal: Journal;
  /** Notes stay in the inbox until the run ends, since a worker's copy of the file may be older than they are. */
  readonly #filed = new Set<string>();
  #hasWarned = false;

  constructor(setup: Setup, journal: Journal, inbox: string) {
    this.#inbox = inbox;
    this.#setup = setup;
    this.#journal = journal;
  }

  /** Takes over the notes that the run before has left in its inbox. */
  open(run: RunFolder): void {
    const earlier = agentInboxOf(
      listRuns(stateDirOf(this.#setup, this.#setup.env)).findLast(({ id }) => id !== run.id),
    );
    const left = notesIn(earlier);
    for (const { id, memory } of left) postNote(this.#inbox, id, memory);
    if (earlier) clearNotes(earlier, left);
  }

  /** For a brief: the lessons that bear most on `about`, within a fixed size, and how to add one. */
  section(about: string): string {
    const digest = this.#leniently(() => memoryDigest(readMemories(this.#setup, this.#unfiled()), about, DIGEST_BYTES));
    return paragraphs('# Lessons', digest, HOW_TO_ADD);
  }

  /** Writes what is new into the project's file. Returns whether that changed. */
  file(): boolean {
    const notes = this.#unfiled();
    const hasChanged = this.#leniently(() => fileLessons(this.#setup, notes));
    if (hasChanged !== undefined) for (const { name } of notes) this.#filed.add(name);
    return hasChanged ?? false;
  }

  close(): void {
    this.file();
    clearNotes(
      this.#inbox,
      notesIn(this.#inbox).filter(({ name }) => this.#filed.has(name)),
    );
  }

  #unfiled(): Note[] {
    return notesIn(this.#inbox).filter(({ name }) => !this.#filed.has(name));
  }

  /** A broken file of lessons is no reason to end a run. */
  #leniently<Result>(act: () => Result): Result | undefined {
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
