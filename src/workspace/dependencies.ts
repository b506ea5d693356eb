import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { affectsDetection, detectSetup } from '../checks/detect/index.ts';
import { runCheck } from '../checks/run-check.ts';
import { checkFromCommand } from '../config/schema.ts';
import { EXIT, UserError } from '../errors.ts';
import { isWithin, LAYOUT } from '../formats/layout.ts';
import { isLockfile, isManifest } from '../formats/manifests.ts';
import type { Git } from '../git/git.ts';
import { note } from '../kernel/events.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import type { Command } from '../system/command.ts';
import { duplicate, fingerprint } from '../system/file-contents.ts';
import { readIfPresent, writeWhole } from '../system/files.ts';
import type { Site } from './site.ts';
import { smallIgnoredFiles } from './user-files.ts';

/** Copies into a worktree the ignored files that it needs: those that `copy` names, or else the small ones. */
export function copyIgnoredFiles({ setup, repository, places }: Site, ignored: readonly string[], top: string): void {
  const { copy } = setup.settings;
  const small = smallIgnoredFiles(repository.top, ignored);
  const ignoredPaths = ignored.map((path) => path.replace(/\/$/, ''));
  const named = copy.length > 0 ? globSync(copy, { cwd: setup.root, dot: true }) : [];
  const paths = [
    ...small.filter((path) => copy.length === 0 || isWithin(path, places.own)),
    ...named.map((path) => posix.join(repository.prefix, path)).filter((path) => isWithin(path, ignoredPaths)),
  ];
  // No hard links: what a worker writes must never reach the user's own file.
  for (const path of paths) duplicate(join(repository.top, path), join(top, path), { mayLink: false });
}

export function setupCommands({ settings, root }: Site['setup']): string[] {
  return settings.setup.length > 0 ? settings.setup : detectSetup(root);
}

/** A worktree. A manifest that an agent wrote can run code as it installs, so its sandbox holds that too. */
type Furnishing = Pick<Site, 'git' | 'setup' | 'journal' | 'env' | 'sandbox'>;

/** Installs a worktree's dependencies, unless that was last done for the same manifests and lockfiles. */
export async function keepFurnished({ git, setup, journal, env, sandbox }: Furnishing): Promise<Failure | null> {
  const { root, redact, signal } = setup;
  const commands = setupCommands(setup);
  if (existsSync(join(git.top, '.gitmodules')))
    await git.attempt(['submodule', 'update', '--init', '--recursive'], { signal });
  if (commands.length === 0) return null;

  const stampFile = join(git.gitDir, 'vralphy', 'furnished');
  const stamp = await stampOf(git, commands);
  if (stamp === readIfPresent(stampFile)) return null;
  writeWhole(stampFile, '');
  const wrap = (command: Command) => sandbox?.wrap(command, {}) ?? command;
  const options = { cwd: root, env: env('build'), logFile: `${stampFile}.log`, redact, signal, wrap, readTests: false };
  for (const command of commands) {
    note(journal, `Setting up ${basename(git.top)}: ${command}`);
    const { passed, summary, excerpt } = await runCheck(checkFromCommand(command), options);
    if (!passed) return failure(`the set-up command ${command} failed: ${summary}`, `$ ${command}\n${excerpt}`);
  }
  writeWhole(stampFile, stamp);
  return null;
}

/** The first set-up, whose failure is no task's. */
export async function furnish(furnishing: Furnishing): Promise<void> {
  const problem = await keepFurnished(furnishing);
  if (!problem || furnishing.setup.signal.aborted) return;
  const fix = `Mend that, or change "setup" in ${LAYOUT.config}.`;
  throw new UserError(`In the worktree ${furnishing.git.top}, ${problem.summary}`, fix, EXIT.failed);
}

async function stampOf(git: Git, commands: readonly string[]): Promise<string> {
  const files = (await git.paths('ls-files')).filter(
    (path) => affectsDetection(path) || isManifest(path) || isLockfile(path),
  );
  const contents = files.map((path) => [path, fingerprint(git.top, path)]);
  return hash('sha1', JSON.stringify([commands, contents]));
}
