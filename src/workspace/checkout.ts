// Invariant: `base` is the last good commit. Whatever an agent does with git, `reclaim` puts HEAD back there and
// leaves its work as uncommitted changes. Work leaves the tree only after it has been kept under a ref, and the
// user's files are never counted as work.

import { join, posix } from 'node:path';
import { repositoryOf } from '../config/project.ts';
import { listed } from '../formats/wording.ts';
import type { Committer } from '../git/committer.ts';
import { type HeadCommit } from '../git/committer.ts';
import { readChanges, readDiff } from '../git/diffs.ts';
import { isUnfitToAdd } from '../git/file-kinds.ts';
import type { Git } from '../git/git.ts';
import { withoutPushing } from '../git/git.ts';
import {
  type Anchor,
  branchesLeftBehind,
  hasOtherWork,
  isAncestor,
  operationInProgress,
  refOf,
  returnTo,
  ticksDiffer,
  usersNewestCommit,
} from '../git/history.ts';
import { applyKeptWork, hasConflictMarkers } from '../git/patches.ts';
import { deleteRef, PARKED, setRef } from '../git/refs.ts';
import { separatePushUrls } from '../git/remotes.ts';
import { addToIndex, restoreFiles, undoChangesIn, unstage, unstageAll, writeTree } from '../git/staging.ts';
import { guardStashes, listStashes } from '../git/stashes.ts';
import { isUntracked, readStatus, type Status, type StatusEntry } from '../git/status.ts';
import type { LandedIds } from '../git/task-commits.ts';
import { landedTaskIds } from '../git/task-commits.ts';
import { resetSubmodule, stashInSubmodule } from '../git/worktrees.ts';
import type { Fingerprints } from '../journal/checkpoint.ts';
import type { Change, ChangedFile, FileDiff } from '../kernel/check.ts';
import { warn } from '../kernel/events.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import type { IdHistory } from '../plan/ids.ts';
import { fingerprint } from '../system/file-contents.ts';
import type { Changes } from './changes.ts';
import { Checkpoint } from './checkpoint.ts';
import { LeftOutFiles } from './left-out.ts';
import { type CheckoutPaths, checkoutPaths, fromProject } from './paths.ts';
import { UserFiles } from './user-files.ts';
import { committerFor, gitFor, type RunContext, Workspace, type WorkspaceOptions } from './workspace.ts';

interface CheckoutOptions extends WorkspaceOptions {
  git: Git;
  paths: CheckoutPaths;
  anchor: Anchor;
  /** The user's stashes when the run began. */
  stashes: readonly string[];
  landed: LandedIds;
}

/** Opens the checkout that a run was started in. This writes nothing. */
export async function openCheckout(run: RunContext): Promise<Checkout> {
  const { setup } = run;
  const git = gitFor(run, setup);
  const paths = checkoutPaths(setup, run.folder);
  const [pushUrls, stashes, landed, anchor] = await Promise.all([
    separatePushUrls(git),
    listStashes(git),
    landedTaskIds(git, paths.prefix),
    readAnchor(git),
  ]);
  const readOnly = paths.protected.map((path) => join(paths.top, path));
  const env = withoutPushing(setup.env, pushUrls);
  return new Checkout(run, { env, readOnly, git, paths, anchor, stashes, landed });
}

async function readAnchor(git: Git): Promise<Anchor> {
  const [head, branch] = await Promise.all([git.resolve('HEAD'), git.currentBranch()]);
  return { base: head ?? 'HEAD', branch };
}

/** The checkouts of a run share its id and the repository's refs, so they number their refs together. */
let refsKept = 0;

export class Checkout extends Workspace {
  readonly git: Git;
  readonly paths: CheckoutPaths;
  readonly checkpoint: Checkpoint;
  readonly committer: Committer;
  readonly userFiles: UserFiles;
  readonly stashes: readonly string[];
  readonly #leftOut: LeftOutFiles;
  readonly #namedBranches = new Set<string>();
  #anchor: Anchor;
  #landed: LandedIds;
  /** What `reclaim` last found. */
  #status: Pick<Status, 'entries' | 'ignored'> = { entries: [], ignored: [] };
  #checksHaveRun = false;

  constructor(run: RunContext, options: CheckoutOptions) {
    super(run, options);
    this.git = options.git;
    this.paths = options.paths;
    this.stashes = options.stashes;
    this.checkpoint = Checkpoint.open(repositoryOf(this.setup).stateDir, run);
    this.committer = committerFor(this, this.git, () =>
      this.env('build', this.checkpoint.data.inFlight?.build?.taskId),
    );
    this.userFiles = new UserFiles(this.paths, this.checkpoint, this.journal);
    this.#leftOut = new LeftOutFiles(this.paths, this.userFiles, this.journal);
    this.#anchor = options.anchor;
    this.#landed = options.landed;
  }

  get base(): string {
    return this.#anchor.base;
  }

  get branch(): string | null {
    return this.#anchor.branch;
  }

  /** The tasks whose commits were on the branch when it was last read. */
  get landed(): LandedIds {
    return this.#landed;
  }

  /** Which task ids may not be given to a new task. */
  get ids(): IdHistory {
    const numbers = [...this.#landed, ...this.#landed.reverted].map((id) => Number(/\d+$/.exec(id)) || 0);
    const highestUsed = numbers.reduce((highest, number) => Math.max(highest, number), this.checkpoint.data.highestId);
    return { highestUsed, isLanded: (id) => this.#landed.has(id) };
  }

  /** Makes a commit the last good one. It moves neither HEAD nor any file. */
  setBase(base: string, branch = this.branch): void {
    this.#anchor = { base, branch };
  }

  /** Takes the branch as it is now for the last good state. Call this when something else has moved it. */
  async rereadBranch(): Promise<void> {
    [this.#anchor, this.#landed] = await Promise.all([
      readAnchor(this.git),
      landedTaskIds(this.git, this.paths.prefix),
    ]);
  }

  /** Call this before the first agent runs. It copies the user's files aside, so that they can be restored. */
  guardUserFiles({ status, partial, overlooked }: Changes): void {
    this.userFiles.copyAside(status, new Set(Object.keys(partial)), overlooked);
  }

  warnOfUntracked({ status, partial }: Changes): void {
    this.#leftOut.warnOfUntracked(status.entries.filter(({ path }) => !Object.hasOwn(partial, path)));
  }

  /**
   * Takes the checkout back from an agent, a check or a hook: its commits become uncommitted changes, and the user's
   * files are restored. A failure means that what it left cannot land.
   */
  async reclaim(): Promise<Failure | null> {
    let status = await this.readStatus();
    const hasMoved = status.head !== this.base || status.branch !== this.branch || operationInProgress(this.git);
    const rewound = hasMoved ? await this.#reclaimHistory(status) : null;
    if (this.userFiles.audit() || hasMoved) status = await this.readStatus();
    await guardStashes(this);
    this.#status = status;
    if (this.#checksHaveRun) this.noteCheckOutput(status);

    const inSubmodules = status.entries.filter(({ submodule }) => submodule === 'dirty').map(({ path }) => path);
    if (rewound || inSubmodules.length === 0) return rewound;
    return failure(
      `changed files inside the submodule ${listed(inSubmodules)}`,
      'A commit in this repository cannot hold those changes. Undo them, or give up with a blocked: note.',
    );
  }

  /** Stages the work that `reclaim` found, and the plan, and nothing else. */
  async stage(): Promise<Change> {
    const { plan, prefix } = this.paths;
    const { entries, ignored } = this.#status;
    const { work } = this;
    const isWork = new Set(work);
    // The agent's tick shows as a change, unless git ignores the plan: then it shows only if it was added by force.
    const tick = entries.find(({ path, status }) => path === plan && status !== 'added');
    const rest = entries.filter((entry) => !isWork.has(entry) && entry !== tick);
    await unstage(
      this.git,
      rest.filter(({ staged }) => staged).map(({ path }) => path),
    );
    this.#leftOut.warnOfUntracked(rest);
    this.#leftOut.warnOfIgnored(ignored);

    await addToIndex(this.git, [
      ...work.filter(({ unstaged }) => unstaged).map(({ path }) => path),
      ...(tick ? [plan] : []),
    ]);
    this.#checksHaveRun = true;
    return { tree: await writeTree(this.git), files: fromProject(prefix, work) };
  }

  async rewrittenFiles(): Promise<string[]> {
    return this.noteCheckOutput(await this.readStatus()).map(({ path }) => path);
  }

  async acceptCommit({ id, files }: HeadCommit, rewritten: readonly string[]): Promise<void> {
    await restoreFiles(this.git, rewritten);
    this.setBase(id);
    this.userFiles.release(files.map(({ path }) => path));
  }

  /** Leaves the work in place as unstaged changes, and returns its files. */
  async setAside(): Promise<Fingerprints> {
    await this.reclaim();
    this.#warnOfBranches(await branchesLeftBehind(this.git, this));
    if (this.#status.entries.some(({ staged }) => staged)) await this.#unstageAll();
    return Object.fromEntries(this.work.map(({ path }) => [path, fingerprint(this.git.top, path)]));
  }

  /** Keeps the work under a ref, which is returned, and takes it out of the tree. */
  async discard(label: string): Promise<string | null> {
    await this.#unstageAll();
    return this.takeOut(this.work, label);
  }

  /** Keeps these changes under a ref, which is returned, and undoes them. Nothing may be staged. */
  async takeOut(entries: readonly StatusEntry[], label: string): Promise<string | null> {
    if (entries.length === 0) return null;
    await addToIndex(
      this.git,
      entries.map(({ path }) => path),
    );
    const tree = await writeTree(this.git);
    // The parent is HEAD and not the base, which lacks what the user has committed since the last attempt.
    const ref = await this.#keep(label, await this.committer.commitTree(tree, ['HEAD'], `Unverified: ${label}`));
    await undoChangesIn(this.git, tree);
    for (const entry of entries) if (entry.submodule !== 'no') await this.#resetSubmodule(entry);
    this.userFiles.restore(entries.filter(({ status }) => status === 'added').map(({ path }) => path));
    // With the old .gitignore back, git may now list files that the attempt had built.
    this.noteCheckOutput(await readStatus(this.git));
    return ref;
  }

  /** Brings back work that `discard` kept. Returns the files that conflict, or `null` if it could not. */
  async restore(ref: string): Promise<string[] | null> {
    const conflicts = await applyKeptWork(this.git, ref, this.paths.guide);
    if (conflicts && !ref.startsWith(PARKED)) await this.dropRef(ref, conflicts);
    return conflicts;
  }

  /** Deletes the ref of work that is back in the tree. It stays if a conflict has no markers to hold both sides. */
  protected async dropRef(ref: string, conflicts: readonly string[]): Promise<void> {
    const unmarked = conflicts.filter((path) => !hasConflictMarkers(this.git.top, path));
    if (unmarked.length === 0) await deleteRef(this.git, ref);
    else warn(this.journal, `${listed(unmarked)} could not be merged. The task's side of that is kept at ${ref}`);
  }

  /** Runs checks on the last good commit, and undoes what they write to tracked files. */
  async inspect<Result>(look: (tree: string) => Promise<Result>): Promise<Result> {
    const result = await look(await writeTree(this.git));
    const rewritten = await this.rewrittenFiles();
    if (rewritten.length > 0) {
      const ref = await this.discard('check-output');
      warn(
        this.journal,
        `Undid what changed in ${listed(rewritten)} while the checks ran. To get it back: git cherry-pick -n ${ref}`,
      );
    }
    return result;
  }

  /** Records each untracked file that would count as work as the output of a check. Returns the rest of the work. */
  noteCheckOutput({ entries, ignored }: Status): StatusEntry[] {
    this.#leftOut.skip(ignored);
    const work = this.#workIn(entries);
    const output = work.filter(isUntracked).map(({ path }) => path);
    const present = new Set(entries.map(({ path }) => path));
    // After a crash, nothing but the checkpoint would tell these files from the agent's.
    this.checkpoint.setCheckOutput([
      ...this.checkpoint.data.checkOutput.filter((path) => present.has(path)),
      ...output,
    ]);
    this.userFiles.release(output);
    this.#checksHaveRun = false;
    return work.filter((entry) => !isUntracked(entry));
  }

  /** Whether the user has committed other files than vralphy's own between `commit` and the base. */
  hasUsersCommitsSince(commit: string): Promise<boolean> {
    return hasOtherWork(this.git, `${commit}..${this.base}`, this.paths);
  }

  readChanges(files: readonly ChangedFile[]): Promise<FileDiff[]> {
    return readChanges(this.git, this.base, this.paths.prefix, files);
  }

  /** A unified diff of at most about `maxChars`, which starts with the paths in `first`. */
  diff(from: string, to: string, options: { first: readonly string[]; maxChars: number }): Promise<string> {
    const first = options.first.map((path) => posix.join(this.paths.prefix, path));
    return readDiff(this.git, { from, to, first, without: this.paths.plan, maxChars: options.maxChars });
  }

  readStatus(): Promise<Status> {
    return readStatus(this.git, { withIgnored: true });
  }

  /** The work that `reclaim` last found. */
  protected get work(): StatusEntry[] {
    return this.#workIn(this.#status.entries);
  }

  /** The entries that belong to the current task. */
  #workIn(entries: readonly StatusEntry[]): StatusEntry[] {
    const { userFiles, paths } = this;
    const checkOutput = new Set(this.checkpoint.data.checkOutput);
    const declaresSubmodules = entries.some(({ path }) => path === '.gitmodules');
    const staysOut = ({ path, submodule }: StatusEntry) =>
      (submodule !== 'no' && !declaresSubmodules) || // A nested repository that `git add -A` has staged.
      checkOutput.has(path) ||
      isUnfitToAdd(paths.top, path) ||
      userFiles.isLeftAsItWas(path);
    return entries.filter(
      (entry) =>
        entry.path !== paths.plan &&
        !userFiles.isProtected(entry.path) &&
        !(entry.status === 'added' && staysOut(entry)),
    );
  }

  /** Puts HEAD back. Commits that the user made meanwhile stay, and the newest becomes the base. */
  async #reclaimHistory(status: Status): Promise<Failure | null> {
    const { git } = this;
    const theirs = await usersNewestCommit(git, this);
    // An unverified tick may not stay on the branch, whoever seems to have committed it.
    if (theirs && !(await ticksDiffer(git, this.paths.plan, this.base, theirs))) this.setBase(theirs);
    else if (theirs) {
      const ref = await this.#keep('folded', theirs);
      warn(
        this.journal,
        `A commit that changes a tick in the plan was made mid-task, and is now part of the task. It is kept at ${ref}`,
      );
    }
    if (status.branch !== null && status.branch !== this.branch) {
      this.#warnOfBranches([status.branch]);
      await this.#keepUsersCommitsOn(status.branch);
    }
    const buildsOnBase = status.head !== null && (await isAncestor(git, this.base, status.head));
    if (!buildsOnBase) return this.#undoRewind(status);
    await returnTo(git, this);
    return null;
  }

  /** An agent that went to another branch may have reset or amended the user's commits there. */
  async #keepUsersCommitsOn(branch: string): Promise<void> {
    const tip = await usersNewestCommit(this.git, { branch, base: '' });
    if (!tip || (await isAncestor(this.git, tip, refOf({ branch }))) || (await isAncestor(this.git, tip, this.base)))
      return;
    const ref = await this.#keep('commits', tip);
    warn(
      this.journal,
      `The agent took commits off your branch ${branch}. To get them back: git branch -f ${branch} ${ref}`,
    );
  }

  /** HEAD was moved behind the base. The files then lack work that has landed, so committing them would undo it. */
  async #undoRewind(status: Status): Promise<Failure> {
    const tip = await this.git.resolve(refOf(this));
    if (tip && !(await isAncestor(this.git, tip, this.base))) await this.#keep('commits', tip);
    const edited = new Set(status.entries.map(({ path }) => path));
    await returnTo(this.git, this);
    await this.#unstageAll();
    // Specs and the plan that differ only because HEAD moved go back with the rest.
    const movedWithHead = this.#status.entries.filter(
      ({ path }) => !edited.has(path) && (this.userFiles.isProtected(path) || path === this.paths.plan),
    );
    const ref = await this.takeOut([...this.work, ...movedWithHead], 'rewound');
    const kept = ref ? ` What it left is kept at ${ref}` : '';
    warn(this.journal, `HEAD was moved away from the last good commit, and is back.${kept}`);
    return failure(
      'moved HEAD away from the last good commit',
      `The checkout was put back. Do not reset, amend, rebase or switch branches.${kept}`,
    );
  }

  #warnOfBranches(names: readonly string[]): void {
    for (const name of names.filter((one) => !this.#namedBranches.has(one))) {
      this.#namedBranches.add(name);
      warn(
        this.journal,
        `The branch ${name} was used during a task, and is left as it is. Commits made there are unverified.`,
      );
    }
  }

  async #resetSubmodule({ path, submodule }: StatusEntry): Promise<void> {
    if (submodule === 'dirty') {
      await stashInSubmodule(this.git, path);
      warn(this.journal, `Stashed the changes inside ${path}. To get them back: git -C ${path} stash pop`);
    }
    await resetSubmodule(this.git, path);
  }

  async #unstageAll(): Promise<void> {
    await unstageAll(this.git);
    this.#status = { ...this.#status, entries: (await readStatus(this.git)).entries };
  }

  async #keep(label: string, commit: string): Promise<string> {
    const ref = `refs/vralphy/${label}/${this.run.id}-${++refsKept}`;
    await setRef(this.git, ref, commit);
    return ref;
  }
}
