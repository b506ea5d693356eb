// The product without the work behind a criterion. A scenario that passes on that proves nothing.

import { join } from 'node:path';
import { roleOf } from '../../checks/challenge/files.ts';
import { takeAway } from '../../checks/challenge/take-away.ts';
import { isWithin, LAYOUT, OWN_PATHS } from '../../formats/layout.ts';
import { readBlobs } from '../../git/blobs.ts';
import { filesChangedBy, type TouchedFile } from '../../git/task-commits.ts';
import type { FileDiff } from '../../kernel/check.ts';
import { readToSearch, statOf } from '../../system/file-contents.ts';
import type { CleanCheckout, FileTexts } from '../../workspace/clean-checkout.ts';
import type { CriterionTrace } from '../report/model.ts';

const LARGEST_FILE = 1024 * 1024;
const PAGE_OR_STYLE = /\.(?:html?|s?css|less|ejs|hbs|njk|jinja2?|erb|sql)$/;
/** These build, start or set up the product, so no scenario could pass without them. */
const TOOLING = /(?:^|\/)(?:\.[^/]+\/|vendor\/|[^/]+\.config\.\w+$|setup\.py$|build\.rs$|(?:gradlew|mvnw)$)/;

/** The commits of the tasks behind a criterion, oldest first. */
export function workBehind({ evidence }: CriterionTrace): string[] {
  return [...new Set(evidence.flatMap(({ commit }) => commit ?? []))];
}

/** With no commits, or with none that changed the product, the work is all the source. */
export async function filesWithoutWork(clean: CleanCheckout, commits: readonly string[]): Promise<FileTexts> {
  const ofTasks = (await takeAway(await changesOf(clean, commits))).files;
  return ofTasks.size > 0 ? ofTasks : (await takeAway(allSource(clean))).files;
}

/** Each file that the commits touched, from before the first of them to its text of today. */
async function changesOf({ worktree }: CleanCheckout, commits: readonly string[]): Promise<FileDiff[]> {
  const { git, paths, setup } = worktree;
  const byCommit = await filesChangedBy(git, commits, { prefix: paths.prefix, without: LAYOUT.plan });
  const first = new Map<string, TouchedFile>();
  for (const file of commits.flatMap((commit) => byCommit.get(commit) ?? [])) {
    const isProduct = !file.path.startsWith('/') && !isWithin(file.path, OWN_PATHS);
    if (isProduct && !first.has(file.path)) first.set(file.path, file);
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
