// What a worktree was given besides its commit. The record is in git's folder, where no agent can write.

import { join, posix } from 'node:path';
import { statOf } from '../../system/file-contents.ts';
import { readStored, writeWhole } from '../../system/files.ts';

/** A worktree's top folder, and the folder that git keeps for it. */
export interface WorktreeFolders {
  top: string;
  gitDir: string;
}

/** A package in one of the user's Python environments. */
export interface PythonPackage {
  name: string;
  /** The top-level names under which it is imported. */
  modules: string[];
  requires: string[];
}

/** All paths are from the top of the worktree. */
export interface SetUpRecord {
  /** The absolute top folder of the user's checkout, or `null` if this is no worktree of vralphy's. */
  checkout: string | null;
  /** The files that were copied from the checkout, with their fingerprints. */
  copied: Record<string, string>;
  /** What set-up created, apart from `dependencies`. */
  created: string[];
  /** The folders that hold installed packages. */
  dependencies: string[];
  /** The manifests and lockfiles that set-up last ran for. */
  manifests: string[];
  /** A digest of all that decided the last set-up, or `null` if that did not finish. */
  inputs: string | null;
  /** The `codeDigest` of the code that `builtPaths` were made from, or `null` if that is not known. */
  code: string | null;
  /** A digest of each installed package as set-up left it, by its path. */
  packages: Record<string, string>;
  /** The Python requirements of each folder in the checkout, when the run began. */
  requirements: Record<string, string[]>;
  /** What the worktree's Python can import from the user's environments. */
  usersPackages: PythonPackage[];
  /** Absolute folders that go first on search paths, by the name of the variable. */
  searchPaths: Record<string, string[]>;
  /** Other variables of the worktree's commands. `null` removes one. */
  variables: Record<string, string | null>;
}

const EMPTY: SetUpRecord = {
  checkout: null,
  copied: {},
  created: [],
  dependencies: [],
  manifests: [],
  inputs: null,
  code: null,
  packages: {},
  requirements: {},
  usersPackages: [],
  searchPaths: {},
  variables: {},
};

/** Caches whose tools notice every change to the source. Maven's `target` is not one: it keeps deleted resources. */
const CACHES_BY_MANIFEST: [RegExp, string[]][] = [
  [/^Cargo\.toml$/, ['target']],
  [/\.gradle(\.kts)?$/, ['.gradle', 'build']],
  [/^package\.json$/, ['.turbo', '.next/cache', '.angular/cache', '.parcel-cache', '.eslintcache']],
  [/^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt)$/, ['.mypy_cache', '.ruff_cache', '.tox', '.nox']],
];

/** Set-up records a large folder as one path, and a small one file by file. */
const BUILD_OUTPUT = /(?:^|\/)(?:dist|build|out|lib|_*generated_*)(?:\/|$)|\.tsbuildinfo$|\.(?:gen|generated)\.\w+$/;

/** What set-up has made from the project's own code. */
export function builtPaths(worktree: WorktreeFolders): string[] {
  return readRecord(worktree).created.filter((path) => BUILD_OUTPUT.test(path));
}

export function readRecord({ gitDir }: WorktreeFolders): SetUpRecord {
  return { ...EMPTY, ...readStored<SetUpRecord>(fileIn(gitDir)) };
}

export function updateRecord(worktree: WorktreeFolders, changes: Partial<SetUpRecord>): void {
  writeWhole(fileIn(worktree.gitDir), JSON.stringify({ ...readRecord(worktree), ...changes }));
}

/**
 * The untracked files and folders that the checks may see: what `copy` brought, what set-up created, and build caches.
 * A path may lie inside an ignored folder that also holds other files.
 */
export function providedPaths({ git }: { git: WorktreeFolders }): string[] {
  const { copied, created, dependencies, manifests } = readRecord(git);
  const caches = manifests.flatMap((manifest) =>
    CACHES_BY_MANIFEST.filter(([name]) => name.test(posix.basename(manifest)))
      .flatMap(([, folders]) => folders)
      .map((folder) => posix.join(posix.dirname(manifest), folder)),
  );
  const paths = new Set([...Object.keys(copied), ...created, ...dependencies, ...caches]);
  return [...paths].filter((path) => statOf(join(git.top, path)));
}

/** For what a worktree's commands need outside its tree, where no linter or test runner would come across it. */
export function privateFolder({ gitDir }: WorktreeFolders, name: string): string {
  return join(gitDir, 'environment', name);
}

function fileIn(gitDir: string): string {
  return join(gitDir, 'vralphy', 'set-up.json');
}
