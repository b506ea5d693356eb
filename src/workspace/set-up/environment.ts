// Invariant: no variable of a worktree's commands leads to the code in the user's checkout, or has a package manager
// install into an environment of the user's.

import { delimiter, isAbsolute, join, relative } from 'node:path';
import { nameFor } from '../../config/project.ts';
import { bestEffort } from '../../errors.ts';
import { escapeRegExp } from '../../formats/escape-regexp.ts';
import { type Environment, homeOf } from '../../system/command.ts';
import { statOf } from '../../system/file-contents.ts';
import { contains, realPath } from '../../system/sandbox/rules.ts';
import { readRecord, type WorktreeFolders } from './record.ts';

/** These name the user's tools, settings, caches and keys, which a worktree has no copy of. */
const NOT_CODE =
  /^(?:(?:\w+_)?HOME|XDG_\w+|TE?MP(?:DIR)?|(?:VRALPHY|GIT|SSH|CLAUDE|OPENCODE|DIRENV)_\w+|GO(?:PATH|ROOT)|\w*CACHE\w*|\w+_CREDENTIALS(?:_FILE)?|PYENV_ROOT|NVM_DIR)$/i;

const INSTALL_INSIDE = {
  PIP_PREFIX: undefined,
  PIP_PYTHON: undefined,
  PIP_TARGET: undefined,
  PIP_USER: '0',
  PIPENV_VENV_IN_PROJECT: '1',
  POETRY_VIRTUALENVS_CREATE: 'true',
  POETRY_VIRTUALENVS_IN_PROJECT: 'true',
  // With hard links, an edit to an installed file would reach the cache and the user's own environment.
  UV_LINK_MODE: 'copy',
  UV_PROJECT_ENVIRONMENT: undefined,
  UV_SYSTEM_PYTHON: undefined,
};

/** The user's environment as it has to be in this folder. It is unchanged anywhere but in a worktree of vralphy's. */
export function redirected(env: Environment, worktree: WorktreeFolders | null): Environment {
  const record = worktree && readRecord(worktree);
  if (!worktree || !record?.checkout) return env;
  const { checkout, searchPaths, variables } = record;
  // In a repository of dotfiles every program of the user's is inside the checkout.
  const holdsHome = contains(checkout, realPath(homeOf(env)));
  const redirect = (part: string) => {
    const real = (isAbsolute(part) && bestEffort(() => realPath(part))) || part;
    if (contains(worktree.top, real) || contains(join(checkout, '.git'), real)) return part;
    if (!contains(checkout, real)) return holdsHome ? part : replaceFolder(part, checkout, worktree.top);
    const there = join(worktree.top, relative(checkout, real));
    return holdsHome && !statOf(there) ? part : there;
  };

  const result: Record<string, string | undefined> = { ...env };
  for (const [name, value] of Object.entries(env)) {
    if (value && !NOT_CODE.test(name)) result[name] = value.split(delimiter).map(redirect).join(delimiter);
  }
  // Cargo goes by relative paths and times, so in a shared folder it would take another tree's build for this one's.
  for (const name of ['CARGO_TARGET_DIR', 'CARGO_BUILD_TARGET_DIR']) {
    const shared = result[name];
    if (shared && isAbsolute(shared) && !contains(worktree.top, shared))
      result[name] = join(shared, 'vralphy', nameFor(worktree.top));
  }
  for (const [name, folders] of Object.entries(searchPaths)) {
    if (folders.length > 0) result[name] = [...folders, result[name]].filter(Boolean).join(delimiter);
  }
  for (const [name, value] of Object.entries(variables)) result[name] = value ?? undefined;
  return Object.fromEntries(
    Object.entries({ ...result, ...INSTALL_INSIDE }).filter(([, value]) => value !== undefined),
  );
}

/** Replaces each mention of a folder, but not of another whose name begins or ends in the same way. */
export function replaceFolder(text: string, from: string, to: string): string {
  const escaped = escapeRegExp(from);
  return text.replace(new RegExp(`(?<!\\w)${escaped}(?![\\w.-])`, 'g'), () => to);
}
