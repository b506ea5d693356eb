// Invariant: `base` is the last good commit. Whatever an agent does with git, `reclaim` puts HEAD back there and
// leaves its work as uncommitted changes. Work leaves the tree only after it has been kept under a ref, and the
// user's files are never counted as work.

import { posix } from 'node:path';
import { repositoryOf } from '../config/project.ts';
import { listed } from '../formats/wording.ts';
import type { Committer, HeadCommit } from '../git/committer.ts';
import { readChanges, readDiff } from '../git/diffs.ts';
import { isUnfitToAdd } from '../git/file-kinds.ts';
import { type Git, withoutPushing } from '../git/git.ts';
import { type Anchor, hasOtherWork, operationInProgress } from '../git/history.ts';
import { applyKeptWork, hasConflictMarkers } from '../git/patches.ts';
import { deleteRef, PARKED } from '../git/refs.ts';
import { separatePushUrls } from '../git/remotes.ts';
import { guardStashes, listStashes } from '../git/shared-refs.ts';
import {
  addToIndex,
  restoreFiles,
  undoChangesIn,
  unstage,
  unstageAll,
  unstageAllButForced,
  writeTree,
} from '../git/staging.ts';
import { isUntracked, readStatus, type Status, type StatusEntry } from '../git/status.ts';
import { resetSubmodule, stashInSubmodule } from '../git/submodules.ts';
import { type LandedIds, landedTaskIds } from '../git/task-commits.ts';
import type { Fingerprints } from '../journal/checkpoint.ts';
import type { Change, ChangedFile, FileDiff } from '../kernel/check.ts';
import { warn } from '../kernel/events.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import { idNumber } from '../plan/head.ts';
import type { IdHistory } from '../plan/ids.ts';
import { type Plan, parsePlan } from '../plan/parse.ts';
import { fingerprint } from '../system/file-contents.ts';
import { clearUpAfterAgent, poppedStashes } from './agent-guard.ts';
import { Artifacts } from './artifacts.ts';
import type { Changes } from './changes.ts';
import { Checkpoint } from './checkpoint.ts';
import { withOnlyStagedFiles, withoutHiddenFiles, withoutIgnoredSource } from './hide-files.ts';
import { HistoryGuard } from './history-guard.ts';
import { LeftOutFiles } from './left-out.ts';
import { type CheckoutPaths, checkoutPaths, fromProject, isInWorktreesHome, readOnlyPaths } from './paths.ts';
import { providedPaths, readRecord } from './set-up/record.ts';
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

/** The files whose conflicts vralphy has resolved by itself. */
export interface Merges {
  files: readonly string[];
  /** The commit that the work was on before the first of these merges. */
  since: string | null;
}

export const NO_MERGES: Merges = { files: [], since: null };

/** Opens the checkout that a run was started in or, with `worktree`, another of its repository. This writes nothing. */
export async function openCheckout(run: RunContext, worktree?: WorkspaceOptions['worktree']): Promise<Checkout> {
  const setup = { ...run.setup, ...worktree?.project };
  const git = gitFor(run, setup);
  const paths = checkoutPaths(setup, run.folder);
  const [pushUrls, stashes, landed, anchor] = await Promise.all([
    separatePushUrls(git),
    listStashes(git),
    landedTaskIds(git, paths),
    readAnchor(git),
  ]);
  const readOnly = readOnlyPaths(paths);
  const env = withoutPushing(setup.env, pushUrls);
  return new Checkout(run, { env, worktree, readOnly, git, paths, anchor, stashes, landed });
}

async function readAnchor(git: Git): Promise<Anchor> {
  const [head, branch] = await Promise.all([git.resolve('HEAD'), git.currentBranch()]);
  return { base: head ?? 'HEAD', branch };
}

export class Checkout extends Workspace {
  readonly git: Git;
  readonly paths: CheckoutPaths;
  readonly checkpoint: Checkpoint;
  readonly committer: Committer;
  readonly userFiles: UserFiles;
  readonly artifacts: Artifacts;
  readonly stashes: readonly string[];
  /** A worker's or a loop's worktree, as opposed to the user's own checkout. */
  readonly isVralphys: boolean;
  /** Since the current task began here. Only a worker's worktree merges. */
  merged = NO_MERGES;
  readonly #leftOut: LeftOutFiles;
  readonly #history: HistoryGuard;
  #anchor: Anchor;
  #landed: LandedIds;
  /** What `reclaim` or `changedFiles` last found. */
  #status: Pick<Status, 'entries' | 'ignored'> = { entries: [], ignored: [] };
  #mayHaveCheckOutput = false;

  constructor(run: RunContext, options: CheckoutOptions) {
    super(run, options);
    this.git = options.git;
    this.paths = options.paths;
    this.stashes = options.stashes;
    this.isVralphys = isInWorktreesHome(this.git.top, this.setup.env);
    this.checkpoint = Checkpoint.open(repositoryOf(this.setup).stateDir, run, this.paths.planName);
    this.committer = committerFor(this, this.git, () =>
      this.env('build', this.checkpoint.data.inFlight?.build?.taskId),
    );
    this.userFiles = new UserFiles(this.paths, this.checkpoint, this.journal, () =>
      Object.keys(readRecord(this.git).copied),
    );
    const isReviewed = this.setup.settings.review !== 'never';
    this.artifacts = new Artifacts(this.paths, this.checkpoint, this.journal, { isReviewed });
    this.#leftOut = new LeftOutFiles(this.paths, this.userFiles, this.journal);
    this.#history = new HistoryGuard(this.git, this.paths.plan, this.journal, run.id);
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
    const numbers = [...this.#landed, ...this.#landed.reverted].map(idNumber);
    const highestUsed = numbers.reduce((highest, number) => Math.max(highest, number), this.checkpoint.data.highestId);
    return { highestUsed, isLanded: (id) => this.#landed.has(id) };
  }

  /** Makes a commit the last good one. It moves neither HEAD nor any file. */
  setBase(base: string, branch = this.branch): void {
    this.#anchor = { base, branch };
  }

  /** Takes the branch as it is now for the last good state. Call this when something else has moved it. */
  async rereadBranch(): Promise<void> {
    [this.#anchor, this.#landed] = await Promise.all([readAnchor(this.git), landedTaskIds(this.git, this.paths)]);
  }

  /** Call this before the first agent runs. It copies the user's files aside, so that they can be restored. */
  guardUserFiles({ status, partial, overlooked }: Changes): void {
    this.userFiles.copyAside(status, new Set(Object.keys(partial)), { overlooked, withLarge: !this.isVralphys });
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
    const popped = this.isVralphys ? await this.#takeOutPoppedStashes() : null;
    const isStale = hasMoved || popped !== null;
    const hasNewFiles = await clearUpAfterAgent(this, isStale ? undefined : status);
    if (this.userFiles.audit() || isStale || hasNewFiles) status = await this.readStatus();
    await guardStashes(this);
    this.#status = status;
    if (this.#mayHaveCheckOutput) this.noteCheckOutput(status);
    else this.#adoptStagedOutput();

    const inSubmodules = status.entries.filter(({ submodule }) => submodule === 'dirty').map(({ path }) => path);
    if (rewound || popped || inSubmodules.length === 0) return rewound ?? popped;
    return failure(
      `changed files inside the submodule ${listed(inSubmodules)}`,
      'A commit in this repository cannot hold those changes. Undo them, or give up with a blocked: note.',
    );
  }

  /** Stages the work that `reclaim` found, and the plan, and nothing else. */
  async stage(): Promise<Change> {
    const { plan, prefix } = this.paths;
    const { entries, ignored } = this.#status;
    const work = this.artifacts.toStage(this.#workIn(entries), this.#status);
    const isWork = new Set(work);
    // The tick may have been written since the status was read. A plan that git ignores stays out, even if added by force.
    const isPlanTracked = (await this.git.resolve(`HEAD:${plan}`)) !== null;
    const rest = entries.filter((entry) => !isWork.has(entry) && !(isPlanTracked && entry.path === plan));
    await unstage(
      this.git,
      rest.filter(({ staged }) => staged).map(({ path }) => path),
    );
    if (this.isVralphys) {
      this.#leftOut.warnOfUnfit(rest, providedPaths(this));
      this.#leftOut.warnOfHidden(ignored);
    } else {
      this.#leftOut.warnOfUntracked(rest);
      this.#leftOut.warnOfIgnored(ignored);
    }

    await addToIndex(this.git, [
      ...work.filter(({ unstaged }) => unstaged).map(({ path }) => path),
      ...(isPlanTracked ? [plan] : []),
    ]);
    this.#mayHaveCheckOutput = true;
    this.checkpoint.beginChecking();
    return { tree: await writeTree(this.git), files: fromProject(prefix, work) };
  }

  async changedFiles(): Promise<StatusEntry[]> {
    this.#status = await this.readStatus();
    return this.work.filter((entry) => !isUntracked(entry));
  }

  afterCommit(commit: HeadCommit, paths: readonly string[]): Promise<void> {
    // A file that a hook has added to the commit is work from now on, even if a check made it.
    const committed = new Set(commit.files.map(({ path }) => path));
    this.checkpoint.setCheckOutput(this.checkpoint.data.checkOutput.filter((path) => !committed.has(path)));
    this.artifacts.afterCommit([...committed]);
    return restoreFiles(this.git, paths);
  }

  async acceptCommit({ id, files }: HeadCommit): Promise<void> {
    this.noteCheckOutput(this.#status);
    this.setBase(id);
    this.userFiles.release(files.map(({ path }) => path));
  }

  /** Leaves the work in place as unstaged changes, and returns its files. */
  async unstageWork(): Promise<Fingerprints> {
    await this.reclaim();
    await this.#history.warnOfLeftoverBranches(this);
    await this.unstageIfStaged();
    return Object.fromEntries(this.work.map(({ path }) => [path, fingerprint(this.git.top, path)]));
  }

  /** Keeps the work under a ref, which is returned, and takes it out of the tree. */
  async moveWorkToRef(label: string): Promise<string | null> {
    await this.#unstageAll();
    return this.moveToRef(this.work, label);
  }

  /** Keeps these changes under a ref, which is returned, and undoes them. Nothing may be staged. */
  async moveToRef(entries: readonly StatusEntry[], label: string): Promise<string | null> {
    if (entries.length === 0) return null;
    await addToIndex(
      this.git,
      entries.map(({ path }) => path),
    );
    const tree = await writeTree(this.git);
    // The parent is HEAD and not the base, which lacks what the user has committed since the last attempt.
    const ref = await this.#history.keep(
      label,
      await this.committer.commitTree(tree, ['HEAD'], `Unverified: ${label}`),
    );
    this.beforeTakingOut?.(ref, label);
    await undoChangesIn(this.git, tree);
    for (const entry of entries) if (entry.submodule !== 'no') await this.#resetSubmodule(entry);
    this.userFiles.restore(entries.filter(({ status }) => status === 'added').map(({ path }) => path));
    // With the old .gitignore back, git may now list files that the attempt had built.
    this.noteCheckOutput(await readStatus(this.git));
    return ref;
  }

  /** Gives work that is kept already another ref, which is returned. */
  keepAs(label: string, ref: string): Promise<string> {
    return this.#history.keep(label, ref);
  }

  /** Called once changes are under a ref, and before they leave the files. */
  protected beforeTakingOut?(ref: string, label: string): void;

  /** Brings back work that `moveWorkToRef` kept. Returns the files that conflict, or `null` if it could not. */
  async restore(ref: string): Promise<string[] | null> {
    const conflicts = await this.applyWork((await this.git.resolve(ref)) ?? ref);
    if (conflicts && !ref.startsWith(PARKED)) await this.dropRef(ref, conflicts);
    return conflicts;
  }

  protected applyWork(commit: string): Promise<string[] | null> {
    return applyKeptWork(this.git, commit, this.paths.guide);
  }

  /** Deletes the ref of work that is back in the tree. It stays if a conflict has no markers to hold both sides. */
  protected async dropRef(ref: string, conflicts: readonly string[]): Promise<void> {
    const unmarked = conflicts.filter((path) => !hasConflictMarkers(this.git.top, path));
    if (unmarked.length === 0) await deleteRef(this.git, ref);
    else warn(this.journal, `${listed(unmarked)} could not be merged. The task's side of that is kept at ${ref}`);
  }

  /** Runs checks on what is staged. In a worktree they see nothing else but what set-up provides; `hidden` is the rest. */
  runChecks<Result>(run: (hidden: readonly string[]) => Promise<Result>): Promise<Result> {
    if (this.isVralphys) return withOnlyStagedFiles(this, run);
    const ignored = this.#status.ignored.filter((path) => this.userFiles.isNew(path));
    return withoutIgnoredSource(this.git, ignored, run);
  }

  /** Runs checks on the last good commit, and undoes what they write to tracked files. */
  async inspect<Result>(look: (tree: string) => Promise<Result>): Promise<Result> {
    const tree = await writeTree(this.git);
    this.checkpoint.beginChecking();
    const result = await this.runChecks(() => look(tree));
    const rewritten = this.noteCheckOutput(await this.readStatus()).map(({ path }) => path);
    if (rewritten.length > 0) {
      const ref = await this.moveWorkToRef('check-output');
      warn(
        this.journal,
        `Undid what changed in ${listed(rewritten)} while the checks ran. To get it back: git cherry-pick -n ${ref}`,
      );
    }
    return result;
  }

  /** Records each untracked file that would count as work as the output of a check. Returns the rest of the work. */
  noteCheckOutput({ entries, ignored }: Pick<Status, 'entries' | 'ignored'>): StatusEntry[] {
    this.#leftOut.skip(ignored);
    const work = this.#workIn(entries);
    const output = work.flatMap((entry) =>
      isUntracked(entry) && !this.artifacts.isLeftOut(entry.path) ? entry.path : [],
    );
    const present = new Set(entries.map(({ path }) => path));
    // After a crash, nothing but the checkpoint would tell these files from the agent's.
    this.checkpoint.endChecking([...this.checkpoint.data.checkOutput.filter((path) => present.has(path)), ...output]);
    this.userFiles.release(output);
    this.#mayHaveCheckOutput = false;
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

  /** The plan as a commit has it. */
  async planAt(commit: string): Promise<Plan> {
    return parsePlan(await this.git.textAt(commit, this.paths.plan), this.setup.planSource.path);
  }

  readStatus(): Promise<Status> {
    return readStatus(this.git, { withIgnored: true });
  }

  /** Call this straight after `reclaim`. */
  protected async unstageIfStaged(): Promise<void> {
    if (this.#status.entries.some(({ staged }) => staged)) await this.#unstageAll();
  }

  /** The work that `reclaim` last found. */
  protected get work(): StatusEntry[] {
    return this.artifacts.withoutLeftovers(this.#workIn(this.#status.entries), this.#status);
  }

  /** A file that a check makes becomes work if the agent stages it on purpose, and not just with `git add -A`. */
  #adoptStagedOutput(): void {
    const { checkOutput, underway } = this.checkpoint.data;
    const staged = new Set(this.#status.entries.flatMap(({ path, staged }) => (staged ? path : [])));
    const { work } = this;
    // Unstaged work shows nothing, since it may have been written after a `git add -A`.
    const isSingledOut = staged.size === 1 || checkOutput.some((path) => !staged.has(path));
    const isSelective = work.length === 0 || isSingledOut;
    const failure = withoutHiddenFiles(underway?.lastFailure?.detail ?? '');
    const wasAskedFor = (path: string) => failure.includes(posix.basename(path));
    this.checkpoint.setCheckOutput(
      checkOutput.filter((path) => !(staged.has(path) && (isSelective || wasAskedFor(path)))),
    );
  }

  /** The entries that belong to the current task. */
  #workIn(entries: readonly StatusEntry[]): StatusEntry[] {
    const { userFiles, paths } = this;
    const checkOutput = new Set(this.checkpoint.data.checkOutput);
    const declaresSubmodules = entries.some(({ path }) => path === '.gitmodules');
    // A worktree has no files of the user's but the copied ones.
    const copied = this.isVralphys ? readRecord(this.git).copied : null;
    const isUsers = (path: string) => (copied ? Object.hasOwn(copied, path) : userFiles.wasUntracked(path));
    const staysOut = ({ path, submodule }: StatusEntry) =>
      (submodule !== 'no' && !declaresSubmodules) || // A nested repository that `git add -A` has staged.
      checkOutput.has(path) ||
      isUnfitToAdd(paths.top, path) ||
      isUsers(path);
    return entries.filter(
      (entry) =>
        entry.path !== paths.plan &&
        !userFiles.isProtected(entry.path) &&
        !(entry.status === 'added' && staysOut(entry)),
    );
  }

  async #reclaimHistory(status: Status): Promise<Failure | null> {
    const { base, wasRewound } = await this.#history.restore(this, status);
    this.setBase(base);
    if (!wasRewound) return null;

    // HEAD was behind the base, so the files lack work that has landed, and committing them would undo it.
    const edited = new Set(status.entries.map(({ path }) => path));
    await this.#unstageAll();
    // Specs and the plan that differ only because HEAD moved go back with the rest.
    const movedWithHead = this.#status.entries.filter(
      ({ path }) => !edited.has(path) && (this.userFiles.isProtected(path) || path === this.paths.plan),
    );
    const ref = await this.moveToRef([...this.work, ...movedWithHead], 'rewound');
    const kept = ref ? ` What it left is kept at ${ref}` : '';
    warn(this.journal, `HEAD was moved away from the last good commit, and is back.${kept}`);
    return failure(
      'moved HEAD away from the last good commit',
      `The checkout was put back. Do not reset, amend, rebase or switch branches.${kept}`,
    );
  }

  /** The agent may have edited the stash's files further, so they leave the work whole. */
  async #takeOutPoppedStashes(): Promise<Failure | null> {
    const { git, journal } = this;
    const { stashes, files } = await poppedStashes(git);
    if (stashes.length === 0) return null;
    await this.#unstageAll();
    const entries = this.#status.entries.filter(({ path }) => files.includes(path));
    const { checkOutput } = this.checkpoint.data;
    const ref = await this.moveToRef(entries, 'popped');
    // `moveToRef` has taken the new files of the remaining work for a check's output.
    this.checkpoint.setCheckOutput(checkOutput);
    await guardStashes({ git, journal, stashes }, false);
    const names = listed(entries.map(({ path }) => path));
    warn(journal, `An agent popped a stash of yours, so ${names} left its work. That text is kept at ${ref}`);
    return failure(
      "popped a stash of the user's",
      `Every change to these files was undone, so make your own again: ${names}. Do not use git stash: its list is the user's.`,
    );
  }

  async #resetSubmodule({ path, submodule }: StatusEntry): Promise<void> {
    if (submodule === 'dirty') {
      const command = await stashInSubmodule(this.git, path);
      warn(this.journal, `Stashed the changes inside ${path}. To get them back: ${command}`);
    }
    await resetSubmodule(this.git, path);
  }

  async #unstageAll(): Promise<void> {
    await (this.isVralphys ? unstageAllButForced(this.git) : unstageAll(this.git));
    this.#status = { ...this.#status, entries: (await readStatus(this.git)).entries };
  }
}
