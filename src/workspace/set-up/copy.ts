// The files that git does not give a worktree, and that are copied from the checkout. They are never committed.

import { rmSync } from 'node:fs';
import { basename, join, posix, relative } from 'node:path';
import picomatch from 'picomatch';
import { escapePath, globSync } from 'tinyglobby';
import { isWithin } from '../../formats/layout.ts';
import { isLockfile, isManifest } from '../../formats/manifests.ts';
import { isDotenv } from '../../git/file-kinds.ts';
import type { Git } from '../../git/git.ts';
import { trackedFiles } from '../../git/staging.ts';
import { isUntracked, readStatus } from '../../git/status.ts';
import { duplicate, fingerprint, isReadable, statOf } from '../../system/file-contents.ts';
import { realPath } from '../../system/sandbox/rules.ts';
import type { Checkout } from '../checkout.ts';
import { smallIgnoredFiles } from '../user-files.ts';
import { readRecord, updateRecord } from './record.ts';

const SETTINGS =
  /\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|config|properties|xml|plist|local|tfvars|pem|key|crt|cer|p12|pfx|jks|keystore)$|^\.[\w-]+(?:rc|-version|-versions)$|^go\.work(?:\.sum)?$/i;

/** Where the engines look for a project's settings, instructions, skills and MCP servers, at any depth. */
const ENGINE_FILE =
  /(?:^|\/)(?:(?:CLAUDE(?:\.local)?|AGENTS(?:\.override)?|GEMINI)\.md|\.mcp\.json|opencode\.jsonc?|\.cursorrules|\.(?:claude|codex|opencode|agents|cursor|gemini)(?:\/.*)?)$/;
/** What the engines themselves put in those folders. */
const ENGINE_STATE = ['**/node_modules/**', '**/.git/**', '**/.claude/worktrees/**', '**/.codex/{sessions,log}/**'];
const isEngineState = picomatch(ENGINE_STATE, { dot: true });

/**
 * Copies the files afresh, and removes the copies of those that the checkout no longer provides. Files within `leftAlone`
 * are neither.
 */
export async function copyFiles(main: Checkout, git: Git, leftAlone: readonly string[]): Promise<void> {
  const tracked = new Set(await trackedFiles(git));
  const isOurs = (path: string) => !tracked.has(path) && !isWithin(path, leftAlone);
  const wanted = new Set((await filesToCopy(main)).filter(isOurs));
  for (const path of Object.keys(readRecord(git).copied).filter(isOurs)) {
    if (!wanted.has(path)) rmSync(join(git.top, path), { force: true, recursive: true });
  }
  updateRecord(git, { copied: Object.fromEntries([...wanted].map((path) => [path, copy(main.git.top, git, path)])) });
}

/** Brings back the copies that have been deleted, as by `git clean`. */
export function restoreCopies(git: Git, checkout: string): void {
  const { copied } = readRecord(git);
  const gone = Object.keys(copied).filter((path) => !statOf(join(git.top, path)) && statOf(join(checkout, path)));
  for (const path of gone) copied[path] = copy(checkout, git, path);
  if (gone.length > 0) updateRecord(git, { copied });
}

function copy(checkout: string, { top }: Git, path: string): string {
  rmSync(join(top, path), { force: true, recursive: true });
  // Through a link of either kind, what an agent writes would reach the user's own file.
  const target = realPath(join(checkout, path));
  duplicate(statOf(target)?.isFile() ? target : join(checkout, path), join(top, path), { mayLink: false });
  return fingerprint(top, path);
}

async function filesToCopy({ setup, paths, git }: Checkout): Promise<string[]> {
  const { top } = paths;
  const { copy: globs } = setup.settings;
  const { ignored, entries } = await readStatus(git, { withIgnored: true });
  const ignoredPaths = ignored.map((path) => path.replace(/\/$/, ''));
  const untracked = entries.filter(isUntracked).flatMap(({ path }) => (path.endsWith('/') ? [] : path));
  const named = globs.length > 0 ? globSync(globs, { cwd: setup.root, dot: true }) : [];
  // Husky, for one, keeps the scripts that git runs in an ignored folder.
  const alwaysCopied = [...paths.own, relative(top, await git.hooksDir())];
  const forEngines = [...ignoredPaths, ...untracked].filter((path) => ENGINE_FILE.test(path) && !isEngineState(path));
  return [
    ...smallIgnoredFiles(top, ignored).filter(
      (path) => isWithin(path, alwaysCopied) || (globs.length === 0 && isSettings(path) && !ENGINE_FILE.test(path)),
    ),
    ...named.map((path) => posix.join(paths.prefix, path)).filter((path) => isWithin(path, ignoredPaths)),
    ...forEngines.flatMap((path) => filesAt(top, path)),
  ];
}

export function isSettings(path: string): boolean {
  return isDotenv(path) || (SETTINGS.test(basename(path)) && !isManifest(path) && !isLockfile(path));
}

/** A link is followed, since one that leaves the repository by a relative path would lead nowhere in a worktree. */
function filesAt(top: string, path: string): string[] {
  const inside = globSync([`${escapePath(path)}/**`], { cwd: top, dot: true, ignore: ENGINE_STATE });
  return (inside.length > 0 || statOf(join(top, path))?.isDirectory() ? inside : [path]).filter((file) =>
    isReadable(join(top, file)),
  );
}

export function isEngineFile(path: string): boolean {
  return ENGINE_FILE.test(path);
}
