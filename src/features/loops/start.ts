import { randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { scalarFields, variableOf } from '../../config/overrides.ts';
import { projectAt, repositoryOf } from '../../config/project.ts';
import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { listed } from '../../formats/wording.ts';
import { NO_HOOKS } from '../../git/git.ts';
import { type Loop, Loops } from '../../journal/loop-record.ts';
import type { Stop } from '../../kernel/stop.ts';
import { lastGoodCommit } from '../../landing/pick.ts';
import { duplicate, statOf } from '../../system/file-contents.ts';
import { writeWhole } from '../../system/files.ts';
import { ownIdentity } from '../../system/identity.ts';
import { sortChanges } from '../../workspace/changes.ts';
import type { Site } from '../../workspace/site.ts';
import { worktreePath } from '../../workspace/worktrees.ts';
import type { BuildOptions } from '../build/build.ts';
import { verifiedPlan } from '../tasks/verified-plan.ts';
import { runLoopIn } from './run.ts';

/** Builds in a new worktree, on a branch of its own. It only reads the user's checkout, and needs no lock on it. */
export async function inWorktree(
  site: Site,
  options: BuildOptions,
  buildThere: (setup: Setup) => Promise<Stop>,
): Promise<Stop> {
  const { setup, git, repository } = site;
  const id = randomBytes(3).toString('hex');
  const branch = options.branch ?? `vralphy/${id}`;
  const { base, ownsBranch } = await startingPoint(site, branch);
  const top = worktreePath(site, `${basename(repository.top)}-${id}`);
  await git.run([...NO_HOOKS, 'worktree', 'add', '-q', ...(ownsBranch ? ['-b', branch, top, base] : [top, branch])]);

  const loops = new Loops(repository, setup.env);
  const loop: Loop = {
    id,
    branch,
    ownsBranch,
    top,
    prefix: repository.prefix,
    base,
    isSetUp: false,
    startedAt: Date.now(),
    invocation: invocationOf(setup, options),
    process: ownIdentity(),
    settled: [],
    held: [],
    removed: null,
    events: [],
  };
  loops.save(loop);
  await carryOwnFiles(site, loop);
  keepRunsIn(loops.folderOf(loop), loop);
  return runLoopIn(site, loops, loop, buildThere);
}

async function startingPoint({ git, repository }: Site, branch: string): Promise<Pick<Loop, 'base' | 'ownsBranch'>> {
  const head = lastGoodCommit(repository.stateDir) ?? (await git.resolve('HEAD'));
  if (!head) throw new UserError('A worktree starts from a commit, and there is none.', 'Commit your files first.');
  const place = await git.run(['branch', '--list', '--format=%(worktreepath)', branch]);
  if (place !== '') {
    throw new UserError(
      `The branch ${branch} is checked out in ${place}.`,
      `Name another. If it is a loop's, go on with: vralphy loops resume ${branch}`,
    );
  }
  const tip = await git.resolve(`refs/heads/${branch}`);
  return { base: (tip && (await git.query(['merge-base', head, tip]))) ?? tip ?? head, ownsBranch: tip === null };
}

/** Leaves out what holds for one start only. */
function invocationOf({ flags, env, cwd }: Setup, options: BuildOptions): Loop['invocation'] {
  const names = scalarFields.map(({ key }) => variableOf(key));
  const spent = { worktree: undefined, branch: undefined, trustChanges: undefined };
  return {
    options: { ...options, ...spent },
    flags: { ...flags, ...spent, config: flags.config && resolve(cwd, flags.config) },
    variables: Object.fromEntries(names.map((name) => [name, env[name]])),
  };
}

/** The specs, the plan and `.vralphy/` as the user has them, committed or not. */
async function carryOwnFiles(site: Site, { top, branch, ownsBranch }: Loop): Promise<void> {
  const { places, setup } = site;
  const { own } = await sortChanges(site);
  if (!ownsBranch) {
    if (own.length > 0)
      setup.view.say('warning', `${branch} goes on as it is, without your changes to ${listed(own)}.`);
    return;
  }
  for (const path of own) {
    if (statOf(join(places.top, path))) duplicate(join(places.top, path), join(top, path));
    else rmSync(join(top, path), { force: true });
  }
  writeWhole(join(top, places.plan), verifiedPlan(setup).text);
}

/** git deletes a worktree's own folder with it, so the runs there are a link to a place that stays. */
function keepRunsIn(folder: string, { top, prefix }: Loop): void {
  const { stateDir } = repositoryOf(projectAt(resolve(top, prefix)));
  for (const path of [stateDir, join(folder, 'runs')]) mkdirSync(path, { recursive: true, mode: 0o700 });
  symlinkSync(relative(stateDir, join(folder, 'runs')), join(stateDir, 'runs'), 'junction');
}
