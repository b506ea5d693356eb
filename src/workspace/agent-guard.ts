// Invariant: once an agent's call has been cleared up after, the user's branches, tags and stashes are as the user left
// them or are kept under a ref, and every repository that the agent made is a plain folder. What was there before the
// call is stored, so that this also holds after a kill.

import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../formats/wording.ts';
import type { Git } from '../git/git.ts';
import { flattenRepositories, nestedRepositories } from '../git/nested-repositories.ts';
import { filesPoppedFrom } from '../git/popped-stashes.ts';
import {
  agentName,
  branchesAndTags,
  guardRefs,
  guardStashes,
  listStashes,
  removeAgentsStashes,
} from '../git/shared-refs.ts';
import { stopOverlooking } from '../git/staging.ts';
import { overlookedFiles, type Status } from '../git/status.ts';
import { untrackedInSubmodules } from '../git/submodules.ts';
import type { AgentRequest } from '../kernel/agent.ts';
import { type Journal, warn } from '../kernel/events.ts';
import { statOf } from '../system/file-contents.ts';
import { readStored, writeWhole } from '../system/files.ts';
import { isLinkedWorktree } from '../system/repository.ts';
import { readRecord } from './set-up/record.ts';

interface BeforeCall {
  refs: Record<string, string>;
  stashes: string[];
  repositories: string[];
  untrackedInSubmodules: string[];
  /** The run died, so the user has had the checkout since. */
  wasCutOff?: boolean;
}

const fileOf = (git: Git) => join(git.gitDir, 'vralphy', 'before-call.json');

export function isAgentWatched(git: Git): boolean {
  return readStored(fileOf(git)) !== null;
}

/** Call this before an agent that may write. Returns the request to make. */
export async function watchAgent(git: Git, request: AgentRequest): Promise<AgentRequest> {
  if (request.access.kind !== 'project') return request;
  // A call that is repeated after an engine's failure is compared with the state before the first.
  if (!isAgentWatched(git)) {
    const [refs, stashes, repositories, untracked] = await Promise.all([
      branchesAndTags(git),
      listStashes(git),
      nestedRepositories(git),
      looseInSubmodules(git),
    ]);
    save(git, { refs, stashes, repositories, untrackedInSubmodules: untracked });
  }
  return { ...request, extraEnv: { ...request.extraEnv, GIT_COMMITTER_NAME: agentName(git) } };
}

/** After a kill, the repositories that the user has made in the checkout since are theirs. */
export async function spareUsersRepositories(git: Git, isTheirs: (gitDir: string) => boolean): Promise<void> {
  const before = readStored<BeforeCall>(fileOf(git));
  if (!before) return;
  const theirs = (await nestedRepositories(git)).filter((path) => isTheirs(join(path, '.git')));
  save(git, { ...before, repositories: [...before.repositories, ...theirs], wasCutOff: true });
}

/** The user's stashes that an agent has popped in this worktree, and their files. Ask before `clearUpAfterAgent`. */
export async function poppedStashes(git: Git): Promise<{ stashes: string[]; files: string[] }> {
  const before = readStored<BeforeCall>(fileOf(git))?.stashes ?? [];
  const present = before.length > 0 ? await listStashes(git) : [];
  const popped = { stashes: [] as string[], files: [] as string[] };
  for (const stash of before.filter((one) => !present.includes(one))) {
    const files = await filesPoppedFrom(git, stash.replace(/ .*/, ''));
    if (files.length > 0) popped.stashes.push(stash);
    popped.files.push(...files);
  }
  return popped;
}

/**
 * Call this once HEAD is back where it belongs, with the status if that is known. Returns whether the files or the index
 * changed.
 */
export async function clearUpAfterAgent(
  place: {
    git: Git;
    journal: Journal;
    isVralphys?: boolean;
    run: { newFile(name: string): string };
  },
  status?: Status,
): Promise<boolean> {
  const { git, journal, run } = place;
  const before = readStored<BeforeCall>(fileOf(git));
  if (!before) return false;
  const isWorktree = isLinkedWorktree(git);
  await guardRefs(git, journal, before.refs);
  await removeAgentsStashes(git, journal);
  await guardStashes({ git, journal, stashes: before.stashes }, isWorktree || Boolean(before.wasCutOff));

  let folder: string | undefined;
  const keepIn = () => (folder ??= run.newFile('removed'));
  const hasFlattened = await flattenRepositories(git, { theirs: before.repositories, keepIn, journal, status });

  // No commit can hold these, so the checks must not see them. In the checkout they may be the user's.
  const known = new Set(before.untrackedInSubmodules);
  const added = isWorktree ? (await looseInSubmodules(git)).filter((path) => !known.has(path)) : [];
  for (const path of added) {
    // git may list both a folder and what is in it.
    if (!statOf(join(git.top, path))) continue;
    cpSync(join(git.top, path), join(keepIn(), `${path}.orig`), { recursive: true, verbatimSymlinks: true });
    rmSync(join(git.top, path), { recursive: true });
  }
  if (added.length > 0)
    warn(journal, `New files inside a submodule cannot land, so ${listed(added)} went to ${keepIn()}`);

  // The checks would see a change to such a file, and the commit would lack it. In the checkout the marks are the user's.
  const overlooked = place.isVralphys ? (await overlookedFiles(git)).filter((path) => statOf(join(git.top, path))) : [];
  await stopOverlooking(git, overlooked);
  rmSync(fileOf(git));
  return hasFlattened || overlooked.length > 0;
}

/** Ignored files count only in a worktree of vralphy's, where none can be the user's. */
function looseInSubmodules(git: Git): Promise<string[]> {
  return untrackedInSubmodules(git, { withIgnored: readRecord(git).checkout !== null });
}

function save(git: Git, before: BeforeCall): void {
  writeWhole(fileOf(git), JSON.stringify(before));
}
