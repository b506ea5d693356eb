// The product without the work behind a criterion. A scenario that passes on that proves nothing.

import { join } from 'node:path';
import { roleOf } from '../../checks/challenge/files.ts';
import { takeAway } from '../../checks/challenge/take-away.ts';
import { isWithin, OWN_PATHS } from '../../formats/layout.ts';
import { readBlobs } from '../../git/blobs.ts';
import { renamesBetween } from '../../git/history.ts';
import { filesChangedBy, type TouchedFile } from '../../git/task-commits.ts';
import type { FileDiff } from '../../kernel/check.ts';
import { readToSearch, statOf } from '../../system/file-contents.ts';
import type { CleanCheckout, FileTexts } from '../../workspace/clean-checkout.ts';
import type { CriterionTrace } from '../report/model.ts';

const LARGEST_FILE = 1024 * 1024;
const PAGE_OR_STYLE = /\.(?:html?|s?css|less|ejs|hbs|njk|jinja2?|erb|sql)$/;
const SCRIPT = /\.(?:sh|bash|zsh|ps1|rb|php|pl|lua)$/;
/** These build, start or set up the product, so no scenario could pass without them. */
const TOOLING = /(?:^|\/)(?:\.[^/]+\/|vendor\/|[^/]+\.config\.\w+$|setup\.py$|build\.rs$|(?:gradlew|mvnw)$)/;

/** The commits of the tasks behind a criterion, oldest first. */
export function workBehind({ evidence }: CriterionTrace): string[] {
  return [...new Set(evidence.flatMap(({ commit }) => commit ?? []))];
}

/** With no commits, or with none that changed the product, the work is all the source. */
export async function filesWithoutWork(clean: CleanCheckout, commits: readonly string[]): Promise<FileTexts> {
  const ofTasks = await without(await changesOf(clean, commits));
  return ofTasks.size > 0 ? ofTasks : without(allSource(clean));
}

/** A new script stays and does nothing. If it were missing, any call would fail, and any expected error would come. */
async function without(work: readonly FileDiff[]): Promise<FileTexts> {
  const { files } = await takeAway(work);
  for (const { path, after } of work) {
    const interpreter = /^#!.*\n/.exec(after)?.[0];
    if (files.get(path) === null && (interpreter || SCRIPT.test(path))) files.set(path, interpreter ?? '');
  }
  return files;
}

/** Each file that the commits touched, from before the first of them to its name and text of today. */
async function changesOf({ worktree, commit: tip }: CleanCheckout, commits: readonly string[]): Promise<FileDiff[]> {
  const { git, paths, setup } = worktree;
  const byCommit = await filesChangedBy(git, commits, { prefix: paths.prefix, without: setup.planSource.path });
  const first = new Map<string, TouchedFile>();
  for (const commit of commits) {
    const files = (byCommit.get(commit) ?? []).filter(
      ({ path }) => !path.startsWith('/') && !isWithin(path, OWN_PATHS),
    );
    const isAnyGone = files.some(({ path, status }) => status !== 'deleted' && !statOf(join(setup.root, path)));
    const renamed = isAnyGone ? await renamesBetween(git, commit, tip, paths.prefix) : null;
    for (const file of files) {
      const path = renamed?.get(file.path) ?? file.path;
      if (!first.has(path)) first.set(path, { ...file, path });
    }
  }
  const before = await readBlobs(
    git,
    [...first.values()].flatMap((file) => (file.status === 'added' ? [] : file.before)),
  );
  return [...first.values()].flatMap(({ path, status, before: blob }): FileDiff[] => {
    const after = textOf(join(setup.root, path));
    if (after === null) return [];
    return [{ path, status: status === 'added' ? status : 'modified', before: before.get(blob) ?? '', after }];
  });
}

function allSource({ worktree: { setup }, tracked }: CleanCheckout): FileDiff[] {
  return tracked.flatMap((path): FileDiff[] => {
    if (isWithin(path, OWN_PATHS) || TOOLING.test(path)) return [];
    const isNamedAsSource = roleOf(path).endsWith('code') || PAGE_OR_STYLE.test(path);
    const after = isNamedAsSource || !/\.[^/]*$/.test(path) ? textOf(join(setup.root, path)) : null;
    const isSource = after !== null && (isNamedAsSource || after.startsWith('#!'));
    return isSource ? [{ path, status: 'added', before: '', after }] : [];
  });
}

function textOf(file: string): string | null {
  return statOf(file)?.isFile() ? (readToSearch(file, LARGEST_FILE)?.toString() ?? null) : null;
}
