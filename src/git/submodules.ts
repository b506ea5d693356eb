// Invariant: a submodule's folder is at the commit that the index names, unless a task or the user has moved it. A stale
// folder would count as a change, and the next commit would move the pointer back.
//
// Each worktree has its own clone of a submodule, which is deleted with it. So before a clone is moved or removed, the
// commits that no remote has are fetched into the user's clone.

import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { statOf } from '../system/file-contents.ts';
import { commonDirOf, isLinkedWorktree } from '../system/repository.ts';
import { isInstalled } from './file-kinds.ts';
import { type Git, NO_HOOKS } from './git.ts';
import { listWorktrees } from './repository.ts';

const NETWORK = { timeoutMs: 2 * 60_000 };
const FETCH = [...NO_HOOKS, 'fetch', '--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
/** Only for folders that vralphy has found itself, never for an address in `.gitmodules`. */
const FROM_FOLDER = ['-c', 'protocol.file.allow=always'];
const KEPT = 'refs/vralphy/kept/';
const REMOTE_REFS = 'refs/vralphy/remote/';

/** A submodule's pointer that differs between two trees. `null` stands for no submodule. */
interface PointerMove {
  path: string;
  from: string | null;
  to: string | null;
}

/** Where else a repository's commits may be. */
interface Places {
  /** The same folder in each worktree, the user's checkout first. */
  folders: string[];
  /** A bare repository for the commits of submodules that the user's checkout lacks. */
  spare: string;
}

class Submodule {
  readonly path: string;
  readonly commit: string;
  readonly #parent: Git;
  readonly #name: string;
  readonly #places: Places;

  constructor(parent: Git, { path, commit, name }: { path: string; commit: string; name: string }, around: Places) {
    this.path = path;
    this.commit = commit;
    this.#parent = parent;
    this.#name = name;
    this.#places = { ...around, folders: around.folders.map((folder) => join(folder, path)) };
  }

  /** `null` while it is not checked out. */
  get git(): Git | null {
    return this.#parent.within(this.path);
  }

  get folder(): string {
    return join(this.#parent.top, this.path);
  }

  /** The repository that keeps its commits. */
  get store(): string {
    const [users = ''] = this.#places.folders;
    return existsSync(join(users, '.git')) ? users : this.#places.spare;
  }

  async inner(): Promise<Submodule[]> {
    return this.git ? submodulesOf(this.git, this.#places) : [];
  }

  /** Brings the folder to the commit. With `discard`, changes to its files are thrown away. */
  async checkOut({ discard }: { discard: boolean }): Promise<void> {
    const isNew = !this.git;
    const git = this.git ?? (await this.#cloneFromFolder());
    if (!git) return;
    if (!isNew) await this.keepCommits();
    await this.#fetchCommit(git);
    const force = discard || isNew ? ['--force'] : [];
    if ((await git.query([...NO_HOOKS, 'checkout', '--quiet', '--detach', ...force, this.commit])) !== null) {
      for (const inner of await this.inner()) await inner.checkOut({ discard });
    } else if (force.length > 0) {
      // An empty folder counts as unchanged, which one at another commit would not.
      await this.remove();
      mkdirSync(this.folder);
    }
  }

  /** Checks it out if it is missing: from another worktree, or else from its remote. */
  async populate(signal: AbortSignal): Promise<void> {
    if (!this.git) await this.checkOut({ discard: false });
    if (!this.git) await this.#parent.attempt(this.#command('update', '--init'), { signal });
    for (const inner of await this.inner()) await inner.populate(signal);
  }

  async register(): Promise<void> {
    await this.#parent.attempt(this.#command('init'));
  }

  async remove(): Promise<void> {
    for (const one of await withInner([this])) await one.keepCommits();
    rmSync(this.folder, { recursive: true, force: true });
  }

  /** Puts the commits that no remote has under refs in the store. `unpublished` is one that the remote is known to lack. */
  async keepCommits(unpublished?: string): Promise<void> {
    const { git, store } = this;
    if (!git) return;
    // In the store itself, branches and stashes are safe where they are.
    const starts = store === git.top ? ['HEAD'] : ['--all', '--reflog'];
    const lines = (await git.query(['rev-list', '--parents', ...starts, '--not', '--remotes']))?.split('\n') ?? [];
    const commits = lines.filter(Boolean).map((line) => line.split(' '));
    const parents = new Set(commits.flatMap((ids) => ids.slice(1)));
    const refspecs = commits.flatMap(([id = '']) => (parents.has(id) ? [] : `${id}:${KEPT}${id}`));
    // What was last fetched may be out of date, and still show the commit on the remote.
    if (unpublished && !commits.some(([id]) => id === unpublished) && (await git.resolve(`${unpublished}^{commit}`)))
      refspecs.push(`${unpublished}:${KEPT}${unpublished}`);
    if (refspecs.length === 0) return;
    if (store === this.#places.spare) await git.run(['init', '--quiet', '--bare', '--template=', store]);
    await git.run(['-C', store, ...FROM_FOLDER, ...FETCH, '--update-shallow', git.top, ...refspecs]);
  }

  /** Asks the remote. If that cannot be reached, what was last fetched from it decides. */
  async isOnRemote(signal: AbortSignal): Promise<boolean> {
    const { git, commit } = this;
    if (!git) return false;
    const contains = async (refs: string) =>
      Boolean(await git.query(['for-each-ref', '--count=1', '--contains', commit, refs]));
    const declared = await this.#parent.query(['config', '--file=.gitmodules', `submodule.${this.#name}.url`]);
    const refspecs = ['heads', 'tags'].map((kind) => `+refs/${kind}/*:${REMOTE_REFS}${kind}/*`);
    // git has resolved a relative address into that of `origin`. The user may also reach the remote in another way.
    for (const remote of declared && !declared.startsWith('.') ? [declared, 'origin'] : ['origin']) {
      const fetched = await git.attempt([...FETCH, '--prune', '--', remote, ...refspecs], { ...NETWORK, signal });
      if (fetched.exitCode !== 0) continue;
      const isThere = await contains(REMOTE_REFS);
      const removals = await git.run(['for-each-ref', '--format=delete %(refname)', REMOTE_REFS]);
      if (removals) await git.run(['update-ref', '--stdin'], `${removals}\n`);
      return isThere;
    }
    return contains('refs/remotes/origin/');
  }

  /** The clones in other worktrees. */
  get #otherClones(): string[] {
    return this.#places.folders.filter((folder) => folder !== this.folder && existsSync(join(folder, '.git')));
  }

  #command(...words: string[]): string[] {
    return [...NO_HOOKS, 'submodule', '--quiet', ...words, '--', `:(literal)${this.path}`];
  }

  async #cloneFromFolder(): Promise<Git | null> {
    const { spare } = this.#places;
    const [clone] = this.#otherClones;
    const isInSpare = !clone && (await this.#parent.query(['-C', spare, 'cat-file', '-e', this.commit])) !== null;
    const source = isInSpare ? spare : clone;
    if (!source) return null;
    const key = `submodule.${this.#name}`;
    const settings = [...FROM_FOLDER, '-c', `${key}.url=${source}`, '-c', `${key}.active=true`];
    await this.#parent.attempt([...settings, ...this.#command('update', '--no-fetch', '--checkout')]);
    const { git } = this;
    if (!git) return null;
    // The clone is to look as though it came from the remote.
    const url =
      (await git.query(['-C', source, 'config', 'remote.origin.url'])) ??
      (await this.#parent.query(['config', `${key}.url`])) ??
      (await this.#parent.run(['config', '--file=.gitmodules', '--default=', `${key}.url`]));
    await git.attempt([...FROM_FOLDER, ...FETCH, '--prune', source, '+refs/remotes/origin/*:refs/remotes/origin/*']);
    await git.run(['config', 'remote.origin.url', url]);
    return git;
  }

  async #fetchCommit(git: Git): Promise<void> {
    const fetches = [
      ...[...this.#otherClones, this.#places.spare].map((folder) => [...FROM_FOLDER, ...FETCH, folder, this.commit]),
      [...FETCH, '--tags', 'origin'],
    ];
    for (const fetch of fetches) {
      if (await git.resolve(`${this.commit}^{commit}`)) return;
      await git.attempt(fetch, NETWORK);
    }
  }
}

/** The submodules that `.gitmodules` declares, with the commit that the index names for each. */
async function submodulesOf(git: Git, around?: Places): Promise<Submodule[]> {
  const names = await declaredSubmodules(git);
  if (names.size === 0) return [];
  const places = around ?? (await placesOf(git));
  const records = await git.paths('ls-files', '--stage', '--', ...[...names.keys()].map((path) => `:(literal)${path}`));
  return records.flatMap((record) => {
    const [, commit = '', path = ''] = /^160000 (\w+) 0\t(.+)$/s.exec(record) ?? [];
    const name = names.get(path);
    return name ? new Submodule(git, { path, commit, name }, places) : [];
  });
}

async function placesOf(git: Git): Promise<Places> {
  return { folders: await listWorktrees(git), spare: join(commonDirOf(git), 'vralphy', 'submodules.git') };
}

async function withInner(submodules: Submodule[]): Promise<Submodule[]> {
  const all = [...submodules];
  for (const submodule of all) all.push(...(await submodule.inner()));
  return all;
}

/** The name of each, by its path. */
export async function declaredSubmodules(git: Git): Promise<Map<string, string>> {
  if (!existsSync(join(git.top, '.gitmodules'))) return new Map();
  const output = await git.query(['config', '--file=.gitmodules', '--null', '--get-regexp', '^submodule\\..*\\.path$']);
  const settings = [...(output ?? '').matchAll(/submodule\.([^\n]+)\.path\n([^\0]+)/g)];
  return new Map(settings.map(([, name = '', path = '']) => [path, name]));
}

/** Checks out the submodules that are missing, and leaves the others as they are. */
export async function checkOutSubmodules(git: Git, signal: AbortSignal): Promise<void> {
  for (const submodule of await submodulesOf(git)) await submodule.populate(signal);
}

/** Runs a command that moves a worktree to another commit, and then brings every submodule there. */
export async function movingSubmodules<Result>(git: Git, move: () => Promise<Result>): Promise<Result> {
  const before = await submodulesOf(git);
  const result = await move();
  const after = await submodulesOf(git);
  // git leaves the folder of a removed submodule behind, where the checks would still see it.
  for (const old of before) if (old.git && !after.some(({ path }) => path === old.path)) await old.remove();
  for (const submodule of after) await submodule.checkOut({ discard: true });
  return result;
}

/** Checks out the submodules whose pointers the index has moved since `commit`, unless they hold changes of their own. */
export async function followSubmodules(git: Git, commit: string): Promise<void> {
  const submodules = await submodulesOf(git);
  if (submodules.length === 0) return;
  for (const { path, from } of await pointerMoves(git, ['diff-index', '--cached', commit])) {
    const submodule = submodules.find((one) => one.path === path);
    const clone = submodule?.git;
    if (!clone && from === null) await submodule?.register();
    // One that the user has chosen not to check out stays so.
    if (clone ? await isCleanAt(clone, from) : from === null) await submodule?.checkOut({ discard: false });
  }
}

async function isCleanAt(git: Git, commit: string | null): Promise<boolean> {
  return (await git.resolve('HEAD')) === commit && (await git.query(['status', '--porcelain', '-uno'])) === '';
}

async function pointerMoves(git: Git, [verb = '', ...args]: readonly string[]): Promise<PointerMove[]> {
  const output = await git.run([verb, '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none', ...args, '--']);
  const pointer = (mode?: string, id?: string) => (mode === '160000' && id ? id : null);
  return [...output.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)]
    .map(([, oldMode, mode, oldId, id, path = '']) => ({ path, from: pointer(oldMode, oldId), to: pointer(mode, id) }))
    .filter(({ from, to }) => from !== null || to !== null);
}

/** The first pointer that `tree` moves to a commit which the submodule's remote lacks. `keptIn` is from the user's checkout. */
export async function unpublishedPointer(
  git: Git,
  tree: string,
  signal: AbortSignal,
): Promise<{ path: string; commit: string; keptIn: string } | null> {
  const base = (await git.resolve('HEAD')) ?? (await git.run(['hash-object', '-t', 'tree', '--stdin'], ''));
  for (const { path, to: commit } of await pointerMoves(git, ['diff-tree', base, tree])) {
    if (commit === null) continue;
    const places = await placesOf(git);
    const name = (await declaredSubmodules(git)).get(path) ?? path;
    const submodule = new Submodule(git, { path, commit, name }, places);
    await submodule.populate(signal);
    if (await submodule.isOnRemote(signal)) continue;
    await submodule.keepCommits(commit);
    return { path, commit, keptIn: relative(places.folders[0] ?? git.top, submodule.store) };
  }
  return null;
}

/** Call this before a worktree is deleted. */
export async function keepSubmoduleCommits(git: Git): Promise<void> {
  for (const submodule of await withInner(await submodulesOf(git))) await submodule.keepCommits();
}

/** Stashes the changes to a submodule's files. Returns the command that brings them back in the user's checkout. */
export async function stashInSubmodule(git: Git, path: string): Promise<string> {
  await git.attempt(['-C', path, 'stash', 'push', '--message', 'Unverified work set aside by vralphy']);
  if (!isLinkedWorktree(git)) return `git -C ${path} stash pop`;
  const stash = await git.query(['-C', path, 'rev-parse', 'stash']);
  const { store } = new Submodule(git, { path, commit: '', name: path }, await placesOf(git));
  return `git -C ${path} fetch ${store} ${stash} && git -C ${path} stash apply ${stash}`;
}

/** Puts a submodule back at the commit that the index names, or removes one that the index lacks. Its commits are kept. */
export async function resetSubmodule(git: Git, path: string): Promise<void> {
  const submodule = (await submodulesOf(git)).find((one) => one.path === path);
  if (submodule) return submodule.checkOut({ discard: false });
  const added = new Submodule(git, { path, commit: '', name: path }, await placesOf(git));
  // In the checkout, a clone with a git folder of its own may be the user's.
  if (added.git && (isLinkedWorktree(git) || statOf(join(added.folder, '.git'))?.isFile())) await added.remove();
}

/** The files in submodules that git does not track, from the top. An ignored folder is one entry, and dependencies none. */
export async function untrackedInSubmodules(git: Git, { withIgnored }: { withIgnored: boolean }): Promise<string[]> {
  const found: string[] = [];
  for (const { git: clone, folder } of await withInner(await submodulesOf(git))) {
    const list = async (...flags: string[]) =>
      (await clone?.paths('ls-files', '--others', '--exclude-standard', ...flags)) ?? [];
    const ignored = withIgnored ? await list('--ignored', '--directory') : [];
    const paths = [...(await list()), ...ignored.filter((path) => !isInstalled(folder, `${path}.`))];
    found.push(...paths.map((path) => relative(git.top, join(folder, path))));
  }
  return found;
}
