import { join, relative } from 'node:path';
import { repositoryOf, stateDirOf } from '../../config/project.ts';
import { throwIfAny } from '../../errors.ts';
import { isWithin } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import type { Committer, HeadCommit } from '../../git/committer.ts';
import { isEditorFile, isInstalled, looksSecret } from '../../git/file-kinds.ts';
import type { Git } from '../../git/git.ts';
import { returnTo, usersNewestCommit } from '../../git/history.ts';
import { commitObstacle, unfinishedOperation } from '../../git/readiness.ts';
import { stageSeparately, unstage, withSeparateIndex, writeTree } from '../../git/staging.ts';
import { isUntracked, readStatus, type StatusEntry } from '../../git/status.ts';
import type { ChangedFile } from '../../kernel/check.ts';
import { type Journal, warn } from '../../kernel/events.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import { inPlace } from '../../landing/branch.ts';
import { contentGate } from '../../landing/gates.ts';
import { land, type StagingArea, type WorkToLand } from '../../landing/landing.ts';
import type { FolderWorkspace } from '../../run/without-plan.ts';
import { fingerprint, statOf } from '../../system/file-contents.ts';
import { readStored, writeWhole } from '../../system/files.ts';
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
  /** The user's changes, with what each held at the start. */
  readonly #theirs = new Map<string, string>();
  /** Files and folders that are left out with no word. */
  readonly #apart: string[];
  readonly #named = new Set<string>();
  #anchor: { base: string | null; branch: string | null } = { base: null, branch: null };
  #staged: readonly ChangedFile[] = [];

  /** `apart` are absolute. */
  constructor(workspace: FolderWorkspace, git: Git, apart: readonly string[]) {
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
    const { entries, ignored } = await readStatus(git, { withIgnored: true });
    // They would come into view if an agent rewrote .gitignore.
    for (const path of ignored) this.#apart.push(path.replace(/\/$/, ''));
    const leftOver = new Map(readStored<[string, string][]>(this.#leftOverFile));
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
    const red = await this.#workspace.check(signal);
    await this.reclaim();
    for (const { path, status } of await this.#entries())
      if (status === 'added' && !before.has(path)) this.#apart.push(path);
    return red;
  }

  /** Checks the work and commits it. Returns why it was not committed, else `null`. */
  async commit(message: string, signal: AbortSignal): Promise<Failure | null> {
    const git = this.#git;
    const { setup } = this.#workspace;
    const unfinished = unfinishedOperation(git);
    if (unfinished) return failure(unfinished.message, unfinished.fix);
    const work: WorkToLand = {
      gates: [contentGate({ git, setup }), () => this.check(signal)],
      stage: async () => {
        this.#staged = this.#committable(await this.#readStatus());
        if (this.#staged.length === 0) return { kind: 'kept' };
        await stageSeparately(git, this.#staged);
        const files = fromProject(repositoryOf(setup).prefix, this.#staged);
        return { kind: 'staged', tree: await writeTree(withSeparateIndex(git)), files, message: setup.redact(message) };
      },
    };
    const result = await land(work, this, inPlace(), signal);
    if (result.kind === 'landed' || result.kind === 'kept') return null;
    await this.reclaim();
    return result.kind === 'failed' ? result : failure('interrupted');
  }

  /** Undoes the commits of vralphy, checks and hooks since the last status. One that the user made meanwhile stays. */
  async reclaim(): Promise<null> {
    const { base, branch } = this.#anchor;
    if ((await this.#git.resolve('HEAD')) === base || (await this.#git.currentBranch()) !== branch) return null;
    this.#anchor = { branch, base: (await usersNewestCommit(this.#git, { branch, base: base ?? '' })) ?? base };
    await returnTo(this.#git, this.#anchor);
    return null;
  }

  async rewrittenFiles(): Promise<string[]> {
    const { entries } = await readStatus(withSeparateIndex(this.#git));
    return this.#committable(entries.filter((entry) => !isUntracked(entry))).map(({ path }) => path);
  }

  async acceptCommit({ id, files }: HeadCommit): Promise<void> {
    this.#anchor = { ...this.#anchor, base: id };
    // The user's index still has the old text of what was committed.
    await unstage(
      this.#git,
      [...this.#staged, ...files].map(({ path }) => path),
    );
  }

  /** The agent's own commits stay, so whatever HEAD is at now becomes the base. */
  async #readStatus(): Promise<StatusEntry[]> {
    const { head, branch, entries } = await readStatus(this.#git);
    this.#anchor = { base: head, branch };
    return entries;
  }

  get #leftOverFile(): string {
    const { setup } = this.#workspace;
    return join(stateDirOf(setup, setup.env), 'left-over.json');
  }

  async #entries(): Promise<StatusEntry[]> {
    return (await readStatus(this.#git)).entries;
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
    return files;
  }
}
