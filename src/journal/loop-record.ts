import { join } from 'node:path';
import type { ProjectRepository } from '../config/project.ts';
import type { BuildOptions, Session } from '../config/session.ts';
import { UserError } from '../errors.ts';
import { listed } from '../formats/wording.ts';
import type { Fault } from '../kernel/events.ts';
import type { Environment } from '../system/command.ts';
import { namesInFolder, readStored, writeWhole } from '../system/files.ts';
import type { ProcessIdentity } from '../system/identity.ts';
import { commonDirOf } from '../system/repository.ts';

const RECORD_VERSION = 1;

/** A build that has its own worktree and branch. It lasts over several runs. These keys are stored. */
export interface Loop {
  id: string;
  branch: string;
  /** The loop created its branch. A branch that existed before is never deleted. */
  ownsBranch: boolean;
  /** The worktree's top folder, and the path of the project's folder within it. */
  top: string;
  prefix: string;
  /** The loop's own commits come after this one. */
  base: string;
  isSetUp: boolean;
  startedAt: number;
  /** The options, flags and variables that `loops resume` repeats. */
  invocation: { options: BuildOptions; flags: Session['flags']; variables: Environment };
  process: ProcessIdentity | null;
  /** Its commits that a merge has landed, or has skipped because they change nothing. */
  settled: string[];
  /** The commits that the last merge could not land. */
  held: Held[];
  /** Once the worktree is gone: its last good commit, and the ref that keeps everything it held. */
  removed: { tip: string; ref: string } | null;
  /** Its merges and its removal, which none of its own journals records. */
  events: { at: number; what: 'merge' | 'discarded' | 'pruned'; text: string }[];
}

/** A commit that a merge did not land, and why. */
export interface Held {
  commit: string;
  subject: string;
  reason: string;
  fault?: Fault;
}

/** The records of a project's loops. They are in git's common folder, so they outlive any worktree. */
export class LoopRecords {
  readonly #folder: string;
  readonly #prefix: string;

  constructor(repository: ProjectRepository) {
    this.#folder = join(commonDirOf(repository), 'vralphy', 'loops');
    this.#prefix = repository.prefix;
  }

  /** The folder that holds the loop's record and its runs. */
  folderOf({ id }: Pick<Loop, 'id'>): string {
    return join(this.#folder, id);
  }

  /** Oldest first. */
  all(): Loop[] {
    return namesInFolder(this.#folder)
      .flatMap((id) => this.#read(id) ?? [])
      .filter(({ prefix }) => prefix === this.#prefix)
      .sort((one, other) => one.startedAt - other.startedAt);
  }

  /** Finds a loop by its branch, its id or the start of its id. */
  find(name: string): Loop {
    const all = this.all();
    const onBranch = all.findLast(({ branch }) => branch === name);
    const found = onBranch ? [onBranch] : all.filter(({ id }) => name !== '' && id.startsWith(name.toLowerCase()));
    const [loop] = found;
    if (!loop) throw new UserError(`There is no loop "${name}".`, 'See the ids with: vralphy loops --all');
    if (found.length === 1) return loop;
    throw new UserError(`"${name}" could be ${listed(found.map(({ id }) => id))}.`, 'Give more of the id.');
  }

  /** Creates the record, or changes only these fields of it, since another process may have changed others. */
  save(loop: Loop, changes: Partial<Loop> = {}): void {
    writeWhole(this.#fileOf(loop.id), JSON.stringify({ ...this.#stored(loop), ...changes, v: RECORD_VERSION }));
  }

  addSettled(loop: Loop, commit: string): void {
    this.save(loop, { settled: [...this.#stored(loop).settled, commit] });
  }

  addEvent(loop: Loop, what: Loop['events'][number]['what'], text: string, changes: Partial<Loop>): void {
    this.save(loop, { ...changes, events: [...this.#stored(loop).events, { at: Date.now(), what, text }] });
  }

  #stored(loop: Loop): Loop {
    return this.#read(loop.id) ?? loop;
  }

  #fileOf(id: string): string {
    return join(this.folderOf({ id }), 'loop.json');
  }

  #read(id: string): Loop | null {
    return readStored(this.#fileOf(id), "Delete it. The loop's branch and worktree stay as they are.");
  }
}
