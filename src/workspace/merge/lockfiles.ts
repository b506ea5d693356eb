// A lockfile that two tasks have changed is made again by its package manager, from the landed one and the merged
// manifests. Each command here adds what is missing, and leaves every locked version as it is.

import { readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { repositoryOf } from '../../config/project.ts';
import { readSides, type Sides } from '../../git/conflicts.ts';
import { warn } from '../../kernel/events.ts';
import { statOf } from '../../system/file-contents.ts';
import { type GitWorkspace, runSetUpCommand } from '../set-up/commands.ts';

/** `fetch` runs no code of a package's, so it may have the user's credentials. `build` may, and runs if `fetch` fails. */
type Commands = { fetch?: string; build?: string };

const NPM = { fetch: 'npm install --package-lock-only --ignore-scripts --no-audit --no-fund' };
const COMMANDS: Record<string, Commands | ((landed: string) => Commands)> = {
  'package-lock.json': NPM,
  'npm-shrinkwrap.json': NPM,
  'pnpm-lock.yaml': { fetch: 'pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts' },
  'yarn.lock': (landed) => ({
    fetch: landed.includes('__metadata:')
      ? 'YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install --mode=update-lockfile'
      : 'yarn install --ignore-scripts --non-interactive',
  }),
  'bun.lock': { fetch: 'bun install --lockfile-only --ignore-scripts' },
  'uv.lock': { fetch: 'uv lock --no-build', build: 'uv lock' },
  // Before version 2, Poetry upgrades everything unless it is given this flag. Since then it refuses the flag.
  'poetry.lock': { build: 'poetry lock --no-interaction $(poetry lock --help | grep -o -m 1 -e --no-update)' },
  'Cargo.lock': { fetch: 'cargo update --workspace' },
  // `go mod tidy` would also remove a module that no code imports yet.
  'go.sum': { fetch: 'go list -mod=mod -e -deps -test ./...' },
};

/** In every lockfile, such a line stands for one version of one package. */
const CHECKSUM = /integrity|checksum|sha256:|resolved|\bh1:/;

/** Returns whether it could. If not, the file keeps its conflict. */
export async function remakeLockfile(workspace: GitWorkspace, path: string): Promise<boolean> {
  const { git, setup, journal } = workspace;
  const [name, file] = [posix.basename(path), posix.join(git.top, path)];
  const known = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  const sides = known && statOf(file)?.isFile() ? await readSides(git, path) : null;
  if (!known || !sides) return false;

  const conflicted = readFileSync(file);
  writeFileSync(file, name === 'go.sum' ? sumsOfBoth(sides) : sides.landed);
  const { fetch, build } = typeof known === 'function' ? known(sides.landed) : known;
  const folder = posix.relative(`/${repositoryOf(setup).prefix}`, `/${posix.dirname(path)}`);
  let problem = fetch ? await runSetUpCommand(workspace, fetch, { folder, withCredentials: true }) : null;
  if (build && (problem || !fetch)) problem = await runSetUpCommand(workspace, build, { folder });
  if (!problem && statOf(file)?.isFile() && !undoesWork(readFileSync(file, 'utf8'), sides)) return true;

  if (problem && !setup.signal.aborted) warn(journal, `${path} is left to an agent, as ${problem.summary}`);
  writeFileSync(file, conflicted);
  return false;
}

/** A task may upgrade a package in the lockfile alone, which no manifest would bring back. */
function undoesWork(remade: string, { base, landed, work }: Sides): boolean {
  const checksumsIn = (text: string) =>
    new Set(text.split('\n').flatMap((line) => (CHECKSUM.test(line) ? line.trim() : [])));
  const [before, ours, theirs] = [checksumsIn(base), checksumsIn(landed), checksumsIn(work)];
  return [...checksumsIn(remade)].some((line) => before.has(line) && ours.has(line) && !theirs.has(line));
}

/** `go.sum` chooses no version, so the work's checksums need not be fetched again. */
function sumsOfBoth({ base, landed, work }: Sides): string {
  const [before, ours, theirs] = [base, landed, work].map((text) => new Set(text.split(/\r?\n/).filter(Boolean)));
  const isKept = (line: string) => !before?.has(line) || (ours?.has(line) && theirs?.has(line));
  return `${[...new Set([...(ours ?? []), ...(theirs ?? [])])].filter(isKept).sort().join('\n')}\n`;
}
