import { join, relative, sep } from 'node:path';
import { stateDirOf } from '../../config/project.ts';
import { throwIfAny } from '../../errors.ts';
import { isWithin } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import { Committer, refusedByHook } from '../../git/committer.ts';
import { isEditorFile, isInstalled, looksSecret } from '../../git/file-kinds.ts';
import type { Git } from '../../git/git.ts';
import { leakIn } from '../../git/leaks.ts';
import { commitObstacle, unfinishedOperation } from '../../git/readiness.ts';
import { isUntracked, readStatus, type StatusEntry } from '../../git/status.ts';
import { warn } from '../../kernel/events.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import type { Stage } from '../../run/free-run.ts';
import { fingerprint, statOf } from '../../system/file-contents.ts';
import { readStored, writeWhole } from '../../system/files.ts';

/** Commits what agents have changed, and nothing of the user's. Paths are from the top of the repository. */
export class AutoCommit {
  /** The last run left work of its agent uncommitted. */
  hasLeftOver = false;
  readonly #stage: Stage;
  readonly #git: Git;
  /** The user's changes, with what each held at the start. */
  readonly #theirs = new Map<string, string>();
  /** Files and folders that are left out with no word. */
  readonly #apart: string[];
  readonly #named = new Set<string>();

  /** `apart` are absolute. */
  constructor(stage: Stage, git: Git, apart: readonly string[]) {
    this.#stage = stage;
    this.#git = git;
    this.#apart = apart.map((path) => relative(git.top, path).replaceAll(sep, '/'));
  }

  async open(): Promise<void> {
    const git = this.#git;
    throwIfAny(await commitObstacle(git, this.#stage.setup.repository?.prefix ?? ''));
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

  /** Runs the checks, and keeps the files that they make out of later commits. */
  async check(signal: AbortSignal): Promise<Failure | null> {
    if (this.#stage.setup.settings.checks.length === 0) return null;
    const before = new Set((await this.#entries()).map(({ path }) => path));
    const red = await this.#stage.check(signal);
    for (const entry of await this.#entries())
      if (isUntracked(entry) && !before.has(entry.path)) this.#apart.push(entry.path);
    return red;
  }

  async commit(message: string, signal: AbortSignal): Promise<Failure | null> {
    const git = this.#git;
    const { setup, sandbox } = this.#stage;
    const midway = unfinishedOperation(git);
    if (midway) return failure(midway.message, midway.fix);
    const files = this.#committable(await this.#entries());
    if (files.length === 0) return null;
    const leak = await leakIn(git, { root: git.top, secrets: setup.secrets }, files);
    if (leak) return leak;
    const refusal = await new Committer(git, () => ({ sandbox })).commitFiles(files, setup.redact(message), signal);
    return refusal === null ? null : refusedByHook(refusal);
  }

  get #leftOverFile(): string {
    const { setup } = this.#stage;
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
    for (const [why, paths] of held) warn(this.#stage.run, `Not committed, as ${why}: ${listed(paths)}.`);
    return files;
  }
}
