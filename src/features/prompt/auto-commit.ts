import { join, relative } from 'node:path';
import { repositoryOf, stateDirOf } from '../../config/project.ts';
import { EXIT, throwIfAny, UserError } from '../../errors.ts';
import { isWithin } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import type { Committer, HeadCommit } from '../../git/committer.ts';
import { isEditorFile, isInstalled, looksSecret } from '../../git/file-kinds.ts';
import type { Git } from '../../git/git.ts';
import { returnTo, usersNewestCommit, wasLastMovedByRun } from '../../git/history.ts';
import { recordModesAndCase } from '../../git/modes-and-case.ts';
import { flattenRepositories, nestedRepositories } from '../../git/nested-repositories.ts';
import { commitObstacle, unfinishedOperation } from '../../git/readiness.ts';
import { removeSeparateIndex, stageSeparately, unstage, withSeparateIndex, writeTree } from '../../git/staging.ts';
import { isUntracked, readStatus, type Status, type StatusEntry } from '../../git/status.ts';
import type { ChangedFile } from '../../kernel/check.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import { inPlace } from '../../landing/branch.ts';
import { contentGate } from '../../landing/gates.ts';
import { land, type StagingArea, type WorkToLand } from '../../landing/landing.ts';
import { submoduleGate } from '../../landing/submodule-gate.ts';
import type { FolderWorkspace } from '../../run/without-plan.ts';
import { fingerprint, statOf } from '../../system/file-contents.ts';
import { readStored, writeWhole } from '../../system/files.ts';
import { judgeArtifacts } from '../../workspace/artifact-need.ts';
import { leftOutNote, without } from '../../workspace/artifacts.ts';
import { unhideSource, withHiddenFiles, withoutIgnoredSource } from '../../workspace/hide-files.ts';
import { fromProject } from '../../workspace/paths.ts';
import { committerFor } from '../../workspace/workspace.ts';

/**
 * Gives the landing what agents have changed in `vralphy run --commit`, and nothing of the user's. It stages in a separate
 * index, so that whatever the user has staged stays as it is. Paths are from the top of the repository.
 */
export class AutoCommit implements StagingArea {
  readonly journal: Journal;
  readonly committer: Committer;
  /** The last run left work of its agent uncommitted. */
  hasLeftOver = false;
  readonly #workspace: FolderWorkspace;
  readonly #git: Git;
  readonly #prompt: () => string;
  /** The user's changes, with what each held at the start. */
  readonly #theirs = new Map<string, string>();
  /** Files and folders that are left out with no word. */
  readonly #apart: string[];
  readonly #named = new Set<string>();
  #anchor: { base: string | null; branch: string | null } = { base: null, branch: null };
  #staged: readonly ChangedFile[] = [];
  /** The commit that the current landing last made, and those of its files that are to stay as they are there. */
  #lastCommit: { commit: HeadCommit; fixed: readonly string[] } | null = null;

  /** `apart` are absolute. */
  constructor(workspace: FolderWorkspace, git: Git, apart: readonly string[], prompt: () => string) {
    this.#prompt = prompt;
    this.#workspace = workspace;
    this.#git = git;
    this.journal = workspace.journal;
    this.committer = committerFor(workspace, withSeparateIndex(git), () => workspace.env(workspace.role));
    this.#apart = apart.map((path) => relative(git.top, path));
  }

  get base(): string | null {
    return this.#anchor.base;
  }

  get branch(): string | null {
    return this.#anchor.branch;
  }

  async open(): Promise<void> {
    const git = this.#git;
    throwIfAny(await commitObstacle(git, this.#workspace.setup.repository?.prefix ?? ''));
    unhideSource(git);
    const leftOver = new Map(readStored<[string, string][]>(this.#leftOverFile));
    await recordModesAndCase(git, [...leftOver.keys()]);
    const { entries, ignored } = await readStatus(git, { withIgnored: true });
    // They would come into view if an agent rewrote .gitignore.
    for (const path of ignored) this.#apart.push(path.replace(/\/$/, ''));
    this.#apart.push(...(await nestedRepositories(git)));
    for (const { path } of entries) {
      if (isInstalled(git.top, path)) continue;
      const content = fingerprint(git.top, path);
      if (leftOver.get(path) === content) this.hasLeftOver = true;
      else this.#theirs.set(path, content);
    }
  }

  /** Notes the agent's uncommitted files, which the next run may commit if nobody has changed them since. */
  async close(): Promise<void> {
    const { top } = this.#git;
    const files = this.#committable(await this.#entries());
    writeWhole(this.#leftOverFile, JSON.stringify(files.map(({ path }) => [path, fingerprint(top, path)])));
  }

  async hasWork(): Promise<boolean> {
    return this.#committable(await this.#entries()).length > 0;
  }

  /** Runs the checks. The files that they make stay out of later commits, and commits that they make are undone. */
  async check(signal: AbortSignal): Promise<Failure | null> {
    if (this.#workspace.setup.settings.checks.length === 0) return null;
    const before = new Set((await this.#readStatus()).map(({ path }) => path));
    const { ignored } = await readStatus(this.#git, { withIgnored: true });
    const newlyIgnored = ignored.filter((path) => !isWithin(path.replace(/\/$/, ''), this.#apart));
    const red = await withoutIgnoredSource(this.#git, newlyIgnored, async (hidden) => {
      const failed = await this.#workspace.check(signal);
      return failed && withHiddenFiles(failed, hidden, repositoryOf(this.#workspace.setup).prefix);
    });
    await this.reclaim();
    for (const { path, status } of await this.#entries())
      if (status === 'added' && !before.has(path)) this.#apart.push(path);
    return red && { ...red, fault: 'check' };
  }

  /** Checks the work and, if there is any, commits it. Returns why it was not committed, else `null`. */
  async commit(message: string, signal: AbortSignal): Promise<Failure | null> {
    const { setup } = this.#workspace;
    const gates = [submoduleGate({ git: this.#git }), contentGate({ git: this.#git, setup }), () => this.check(signal)];
    try {
      const result = await land({ gates, stage: () => this.#stage(setup.redact(message)) }, this, inPlace(), signal);
      if (result.kind === 'landed') return null;
      if (result.kind === 'no-commit') return await this.check(signal);
      await this.reclaim();
      if (result.kind === 'obstructed') return failure(result.text);
      return result.kind === 'failed' ? result : failure('interrupted');
    } finally {
      this.#lastCommit = null;
      removeSeparateIndex(this.#git);
    }
  }

  /** Undoes the commits that vralphy, checks and hooks have made since the last status. What the user did meanwhile stays. */
  async reclaim(): Promise<null> {
    const git = this.#git;
    const { base, branch } = this.#anchor;
    if ((await git.resolve('HEAD')) === base || (await git.currentBranch()) !== branch || unfinishedOperation(git))
      return null;
    if (this.#lastCommit?.commit.id !== (await git.resolve('HEAD')) && !(await wasLastMovedByRun(git, branch)))
      return null;
    this.#anchor = { branch, base: (await usersNewestCommit(git, { branch, base: base ?? '' })) ?? base };
    await returnTo(git, this.#anchor);
    return null;
  }

  async changedFiles(): Promise<StatusEntry[]> {
    const { entries } = await readStatus(withSeparateIndex(this.#git));
    return this.#committable(entries.filter((entry) => !isUntracked(entry)));
  }

  /** The files themselves are left alone, since here the change may be the user's. */
  async afterCommit(commit: HeadCommit, fixed: readonly string[]): Promise<void> {
    this.#lastCommit = { commit, fixed };
  }

  async acceptCommit({ id, files }: HeadCommit): Promise<void> {
    this.#anchor = { ...this.#anchor, base: id };
    // The user's index still has the old text of what was committed.
    await unstage(
      this.#git,
      [...this.#staged, ...files].map(({ path }) => path),
    );
  }

  async #stage(message: string): ReturnType<WorkToLand['stage']> {
    const git = this.#git;
    const unfinished = unfinishedOperation(git);
    if (unfinished) return failure(unfinished.message, unfinished.fix);
    const work = this.#committable(await this.#readStatus());
    this.#staged = [...work, ...this.#addedByHooks(work)];
    await stageSeparately(git, this.#staged);
    const separate = withSeparateIndex(git);
    if (this.#lastCommit) await unstage(separate, this.#lastCommit.fixed, this.#lastCommit.commit.id);
    const tree = await writeTree(separate);
    if (this.#staged.length === 0 || tree === (await git.resolve('HEAD^{tree}'))) return { kind: 'no-commit' };
    return {
      kind: 'staged',
      tree,
      message,
      finalMessage: this.#workspace.setup.redact,
      files: fromProject(repositoryOf(this.#workspace.setup).prefix, this.#staged),
    };
  }

  /** A hook may add a file that would otherwise stay out, such as one that the checks built. It may not add the user's. */
  #addedByHooks(work: readonly ChangedFile[]): ChangedFile[] {
    const known = new Set(work.map(({ path }) => path));
    const added = this.#lastCommit?.commit.files.map(({ path }) => path).filter((path) => !known.has(path)) ?? [];
    const theirs = added.filter((path) => this.#theirs.has(path));
    if (theirs.length === 0) return added.map((path) => ({ path, status: 'modified' }));
    throw new UserError(
      `Nothing is committed, as a git hook adds your own changes to each commit: ${listed(theirs)}.`,
      "Commit or stash those, then run the same command again. The agent's work is in the tree.",
      EXIT.needsPerson,
    );
  }

  /** The agent's own commits stay, so whatever HEAD is at now becomes the base. */
  async #readStatus(): Promise<StatusEntry[]> {
    const { head, branch, entries } = await this.#flattenedStatus();
    this.#anchor = { base: head, branch };
    return entries;
  }

  get #leftOverFile(): string {
    const { setup } = this.#workspace;
    return join(stateDirOf(setup, setup.env), 'left-over.json');
  }

  async #entries(): Promise<StatusEntry[]> {
    return (await this.#flattenedStatus()).entries;
  }

  /** A repository that an agent has made counts as plain files. */
  async #flattenedStatus(): Promise<Status> {
    const keepIn = () => this.#workspace.run.newFile('removed');
    await flattenRepositories(this.#git, { theirs: this.#apart, keepIn, journal: this.journal });
    return readStatus(this.#git);
  }

  #committable(entries: StatusEntry[]): StatusEntry[] {
    const { top } = this.#git;
    const theirContents = new Set(this.#theirs.values());
    const held = new Map<string, string[]>();
    const hold = (why: string, path: string) => {
      if (!this.#named.has(path)) held.set(why, [...(held.get(why) ?? []), path]);
      this.#named.add(path);
      return false;
    };
    const files = entries.filter(({ path, status, submodule }) => {
      const isNew = status === 'added';
      if (isWithin(path, this.#apart) || submodule === 'dirty' || path.endsWith('/')) return false;
      if (isNew && (isInstalled(top, path) || isEditorFile(path))) return false;
      const atStart = this.#theirs.get(path);
      if (atStart)
        return atStart !== fingerprint(top, path) && hold('they hold changes of yours from before the run', path);
      if (status !== 'deleted' && looksSecret(top, path)) return hold('they look like secrets', path);
      const isTheirsMoved = isNew && statOf(join(top, path))?.size && theirContents.has(fingerprint(top, path));
      return !isTheirsMoved || hold('they are copies of uncommitted files of yours', path);
    });
    for (const [why, paths] of held) warn(this.journal, `Not committed, as ${why}: ${listed(paths)}.`);
    return this.#withoutLeftovers(files, entries);
  }

  /** There is no reviewer here, so an artifact that the work does not need is committed only by a git hook or by hand. */
  #withoutLeftovers(files: StatusEntry[], entries: StatusEntry[]): StatusEntry[] {
    const status = { entries, ignored: this.#apart };
    const artifacts = judgeArtifacts({ top: this.#git.top, files, status, task: this.#prompt });
    const leftovers = artifacts.filter(({ need }) => need === 'leftover');
    const unnamed = leftovers.filter(({ path }) => !this.#named.has(path));
    if (unnamed.length > 0) warn(this.journal, leftOutNote(unnamed));
    for (const { path } of unnamed) this.#named.add(path);
    return without(leftovers, files);
  }
}
