import { posix } from 'node:path';
import { listed } from '../formats/wording.ts';
import { addToIndex, type Committer } from '../git/committer.ts';
import { readChanges, readDiff } from '../git/diffs.ts';
import { isUnfitToAdd } from '../git/file-kinds.ts';
import type { Git } from '../git/git.ts';
import * as history from '../git/history.ts';
import { applyKeptWork, hasConflictMarkers, PARKED } from '../git/kept-work.ts';
import { guardStashes } from '../git/stashes.ts';
import { isUntracked, readStatus, type Status, type StatusEntry } from '../git/status.ts';
import type { FileDiff } from '../kernel/check.ts';
import type { Checkpoint, Fingerprints } from '../kernel/checkpoint.ts';
import { type Journal, warn } from '../kernel/events.ts';
import { type Change, type ChangedFile, type Failure, failure } from '../kernel/ports.ts';
import type { Workspace } from '../kernel/workspace.ts';
import { fingerprint } from '../system/file-contents.ts';
import { LeftOut } from './left-out.ts';
import type { Places, UserFiles } from './user-files.ts';

export interface CheckoutParts {
  git: Git;
  committer: Committer;
  userFiles: UserFiles;
  places: Places;
  checkpoint: Checkpoint;
  journal: Journal;
  runId: string;
  /** The user's stashes when the run began. */
  stashes: readonly string[];
}

/** A git checkout as a workspace: it tells a task's work from everything else in the tree. */
export class Checkout implements Workspace {
  /** The checkouts of a run share its id and the repository's refs, so they count together. */
  static #refsKept = 0;
  base: string;
  readonly branch: string | null;
  readonly leftOut: LeftOut;
  protected readonly parts: CheckoutParts;
  readonly #git: Git;
  readonly #namedBranches = new Set<string>();
  #entries: StatusEntry[] = [];
  #ignored: string[] = [];
  #checksHaveRun = false;

  constructor(parts: CheckoutParts, anchor: history.Anchor) {
    this.parts = parts;
    this.#git = parts.git;
    this.leftOut = new LeftOut(parts);
    this.base = anchor.base;
    this.branch = anchor.branch;
  }

  async reclaim(): Promise<Failure | null> {
    let status = await this.readStatus();
    const strayed =
      status.head !== this.base || status.branch !== this.branch || history.operationInProgress(this.#git);
    const rewound = strayed ? await this.#reclaimHistory(status) : null;
    if (this.parts.userFiles.audit() || strayed) status = await this.readStatus();
    await guardStashes(this.parts);

    this.#entries = status.entries;
    this.#ignored = status.ignored;
    if (this.#checksHaveRun) this.noteCheckOutput(status);
    const inSubmodules = status.entries.filter(({ submodule }) => submodule === 'dirty').map(({ path }) => path);
    if (rewound || inSubmodules.length === 0) return rewound;
    return failure(
      `changed files inside the submodule ${listed(inSubmodules)}`,
      'A commit in this repository cannot hold those changes. Undo them, or give up with a blocked: note.',
    );
  }

  async stage(): Promise<Pick<Change, 'tree' | 'files'>> {
    const { plan, prefix } = this.parts.places;
    const { work } = this;
    const isWork = new Set(work);
    // The agent's tick shows as a change, unless git ignores the plan: then it shows only if it was added by force.
    const tick = this.#entries.find(({ path, status }) => path === plan && status !== 'added');
    const rest = this.#entries.filter((entry) => !isWork.has(entry) && entry !== tick);
    const wronglyStaged = rest.filter(({ staged }) => staged).map(({ path }) => path);
    await this.#git.runOnPaths(['reset', '--quiet'], wronglyStaged);
    this.leftOut.nameUntracked(rest);
    this.leftOut.nameIgnored(this.#ignored);

    const tree = await this.#writeTree([
      ...work.filter(({ unstaged }) => unstaged).map(({ path }) => path),
      ...(tick ? [plan] : []),
    ]);
    this.#checksHaveRun = true;
    return {
      tree,
      files: work.map(({ path, status }) => ({ path: posix.relative(`/${prefix}`, `/${path}`), status })),
    };
  }

  async setAside(): Promise<Fingerprints> {
    await this.reclaim();
    this.#nameBranches(await history.branchesLeftBehind(this.#git, this));
    if (this.#entries.some(({ staged }) => staged)) await this.#unstage();
    return Object.fromEntries(this.work.map(({ path }) => [path, fingerprint(this.#git.top, path)]));
  }

  async discard(label: string): Promise<string | null> {
    await this.#unstage();
    return this.takeOut(this.work, label);
  }

  async restore(ref: string): Promise<string[] | null> {
    const conflicts = await applyKeptWork(this.#git, ref, this.parts.places.guide);
    if (conflicts && !ref.startsWith(PARKED)) await this.dropRef(ref, conflicts);
    return conflicts;
  }

  /** The ref of work that is back in the tree. Only markers hold both sides of a conflict, so without them it stays. */
  protected async dropRef(ref: string, conflicts: readonly string[]): Promise<void> {
    const unmarked = conflicts.filter((path) => !hasConflictMarkers(this.#git.top, path));
    if (unmarked.length === 0) await this.#git.run(['update-ref', '-d', ref]);
    else this.warn(`${listed(unmarked)} could not be merged. The task's side of that is kept at ${ref}`);
  }

  async commitRecord(path: string, subject: string): Promise<void> {
    await this.parts.committer.commitRecord(path, subject);
    this.base = await this.#git.run(['rev-parse', 'HEAD']);
  }

  async inspect<Result>(look: (tree: string) => Promise<Result>): Promise<Result> {
    const result = await look(await this.#git.run(['write-tree']));
    const rewritten = this.noteCheckOutput(await this.readStatus());
    if (rewritten.length > 0) {
      const ref = await this.discard('check-output');
      const names = listed(rewritten.map(({ path }) => path));
      this.warn(`Undid what changed in ${names} while the checks ran. To get it back: git cherry-pick -n ${ref}`);
    }
    return result;
  }

  hasUsersCommitsSince(commit: string): Promise<boolean> {
    return history.hasOtherWork(this.#git, `${commit}..${this.base}`, this.parts.places);
  }

  readChanges(files: readonly ChangedFile[]): Promise<FileDiff[]> {
    return readChanges(this.#git, this.base, this.parts.places.prefix, files);
  }

  diff(from: string, to: string, options: { first: readonly string[]; maxChars: number }): Promise<string> {
    const { prefix, plan } = this.parts.places;
    const first = options.first.map((path) => posix.join(prefix, path));
    return readDiff(this.#git, { from, to, first, without: plan, maxChars: options.maxChars });
  }

  readStatus(): Promise<Status> {
    return readStatus(this.#git, { withIgnored: true });
  }

  /** The entries that belong to the task in hand. */
  #workIn(entries: readonly StatusEntry[]): StatusEntry[] {
    const { userFiles, places, checkpoint } = this.parts;
    const checkOutput = new Set(checkpoint.data.checkOutput);
    const declaresSubmodules = entries.some(({ path }) => path === '.gitmodules');
    const staysOut = ({ path, submodule }: StatusEntry) =>
      (submodule !== 'no' && !declaresSubmodules) || // a repository of its own, after `git add -A`
      checkOutput.has(path) ||
      isUnfitToAdd(places.top, path) ||
      userFiles.isLeftAsItWas(path);
    return entries.filter(
      (entry) =>
        entry.path !== places.plan &&
        !userFiles.isProtected(entry.path) &&
        !(entry.status === 'added' && staysOut(entry)),
    );
  }

  /** Takes every untracked file that would count as work for a check's output. Returns the rest of the work. */
  noteCheckOutput({ entries, ignored }: Status): StatusEntry[] {
    const { checkpoint, userFiles } = this.parts;
    for (const path of ignored) this.leftOut.known.add(path);
    const work = this.#workIn(entries);
    const output = work.filter(isUntracked).map(({ path }) => path);
    const present = new Set(entries.map(({ path }) => path));
    checkpoint.data.checkOutput = [...checkpoint.data.checkOutput.filter((path) => present.has(path)), ...output];
    // After a crash, nothing else would tell these files from the agent's.
    if (output.length > 0) checkpoint.save();
    userFiles.release(output);
    this.#checksHaveRun = false;
    return work.filter((entry) => !isUntracked(entry));
  }

  #nameBranches(names: readonly string[]): void {
    for (const name of names.filter((one) => !this.#namedBranches.has(one))) {
      this.#namedBranches.add(name);
      this.warn(`The branch ${name} was used during a task, and is left as it is. Commits made there are unverified.`);
    }
  }

  /** Keeps these changes under a ref, then undoes them. The index must be clean. */
  async takeOut(entries: readonly StatusEntry[], label: string): Promise<string | null> {
    if (entries.length === 0) return null;
    const paths = entries.map(({ path }) => path);
    const tree = await this.#writeTree(paths);
    const message = `Unverified: ${label}`;
    const commit = await this.#git.run(['commit-tree', '--no-gpg-sign', '-p', 'HEAD', '-m', message, tree]);
    const ref = await this.#keep(label, commit);
    // Not the base, which lacks what the user has committed since the last attempt.
    await this.#git.run(['read-tree', '-m', '-u', tree, 'HEAD']);
    for (const entry of entries) if (entry.submodule !== 'no') await this.#resetSubmodule(entry);
    this.parts.userFiles.restore(entries.filter(({ status }) => status === 'added').map(({ path }) => path));
    // Going back to the old .gitignore may bring to light what the attempt had built.
    this.noteCheckOutput(await readStatus(this.#git));
    return ref;
  }

  async #reclaimHistory(status: Status): Promise<Failure | null> {
    const git = this.#git;
    const theirs = await history.usersNewestCommit(git, this);
    // An unverified tick may not stay on the branch, whoever seems to have committed it.
    if (theirs && !(await history.ticksDiffer(git, this.parts.places.plan, this.base, theirs))) this.base = theirs;
    else if (theirs) {
      const ref = await this.#keep('folded', theirs);
      this.warn(
        `A commit that changes a tick in the plan was made mid-task, and is now part of the task. It is kept at ${ref}`,
      );
    }
    if (status.branch !== null && status.branch !== this.branch) {
      this.#nameBranches([status.branch]);
      await this.#keepTipOf(status.branch);
    }
    const buildsOnBase = status.head !== null && (await history.isAncestor(git, this.base, status.head));
    if (!buildsOnBase) return this.#undoRewind(status);
    await history.returnTo(git, this);
    return null;
  }

  /** An agent that went to another branch may have reset or amended the user's commits there. */
  async #keepTipOf(branch: string): Promise<void> {
    const tip = await history.usersNewestCommit(this.#git, { branch, base: '' });
    if (!tip || (await history.isAncestor(this.#git, tip, history.refOf({ branch })))) return;
    if (await history.isAncestor(this.#git, tip, this.base)) return;
    const ref = await this.#keep('commits', tip);
    this.warn(`The agent took commits off your branch ${branch}. To get them back: git branch -f ${branch} ${ref}`);
  }

  /** The files lack work that has landed, so committing them would undo it. */
  async #undoRewind(status: Status): Promise<Failure> {
    const { userFiles, places } = this.parts;
    const tip = await this.#git.resolve(history.refOf(this));
    if (tip && !(await history.isAncestor(this.#git, tip, this.base))) await this.#keep('commits', tip);
    const edited = new Set(status.entries.map(({ path }) => path));
    await history.returnTo(this.#git, this);
    await this.#unstage();
    // Specs and the plan that differ only because HEAD moved go back with the rest.
    const movedWithHead = this.#entries.filter(
      ({ path }) => !edited.has(path) && (userFiles.isProtected(path) || path === places.plan),
    );
    const ref = await this.takeOut([...this.work, ...movedWithHead], 'rewound');
    const kept = ref ? ` What it left is kept at ${ref}` : '';
    this.warn(`HEAD was moved away from the last good commit, and is back.${kept}`);
    return failure(
      'moved HEAD away from the last good commit',
      `The checkout was put back. Do not reset, amend, rebase or switch branches.${kept}`,
    );
  }

  async #resetSubmodule({ path, submodule }: StatusEntry): Promise<void> {
    if (submodule === 'dirty') {
      await this.#git.attempt(['-C', path, 'stash', 'push', '--message', 'Unverified work set aside by vralphy']);
      this.warn(`Stashed the changes inside ${path}. To get them back: git -C ${path} stash pop`);
    }
    await this.#git.attempt(['submodule', 'update', '--no-fetch', '--checkout', '--', `:(literal)${path}`]);
  }

  /** The work that `reclaim` last found. */
  protected get work(): StatusEntry[] {
    return this.#workIn(this.#entries);
  }

  async #unstage(): Promise<void> {
    await this.#git.run(['reset', '--quiet']);
    this.#entries = (await readStatus(this.#git)).entries;
  }

  async #writeTree(paths: readonly string[]): Promise<string> {
    await addToIndex(this.#git, paths);
    return this.#git.run(['write-tree']);
  }

  async #keep(label: string, commit: string): Promise<string> {
    const ref = `refs/vralphy/${label}/${this.parts.runId}-${++Checkout.#refsKept}`;
    await this.#git.run(['update-ref', ref, commit]);
    return ref;
  }

  protected warn(text: string): void {
    warn(this.parts.journal, text);
  }
}
