import { NO_HOOKS } from '../../git/git.ts';
import { landInPlace } from '../../git/landing.ts';
import { readStatus, type Status } from '../../git/status.ts';
import { Trunk } from '../../git/trunk.ts';
import { Worktree } from '../../git/worktree.ts';
import type { Stop } from '../../kernel/stop.ts';
import type { Backlog } from '../../workflows/build/backlog.ts';
import { shelve } from '../../workflows/build/shelf.ts';
import type { Readied } from '../build/ready.ts';
import type { Bench, Floor } from '../build/station.ts';
import { copyIgnoredFiles, furnish, keepFurnished } from '../furnish.ts';
import { confine } from '../run/confinement.ts';
import { workerSite } from '../run/site.ts';
import { Lane } from './lane.ts';
import { MergeQueue } from './queue.ts';
import { workerVerification } from './verification.ts';
import { provideWorktrees } from './worktrees.ts';

interface Shared {
  home: Bench;
  status: Status;
  backlog: Backlog;
  readied: Readied;
  queue: MergeQueue;
  trunk: Trunk;
}

/** Makes a ready worktree for each worker. All land on the branch of `home`, through one queue. */
export async function openWorkers(
  count: number,
  home: Bench,
  status: Status,
  backlog: Backlog,
  readied: Readied,
): Promise<Floor> {
  const { git, places, checkpoint, committer } = home.site;
  await shelve({ checkpoint, workspace: home.checkout }, checkpoint);
  const tops = await provideWorktrees(home.site, count);
  const queue = new MergeQueue();
  const trunk = new Trunk(git, places.plan, checkpoint, home.checkout.base);
  backlog.branch = trunk;
  const shared = { home, status, backlog, readied, queue, trunk };
  const opening = Promise.allSettled(tops.map((top, index) => openWorker(top, index + 1, shared)));
  const opened = await opening;
  const [first = home, ...rest] = opened.map((result) => {
    if (result.status === 'rejected') throw result.reason;
    return result.value;
  });
  checkpoint.data.workers = tops;
  checkpoint.save();
  const benches: Floor['benches'] = [first, ...rest];
  let provided = Promise.resolve(tops);
  return {
    benches,
    async openAnother() {
      provided = provided.then(({ length }) => provideWorktrees(home.site, length + 1));
      const all = await provided;
      const bench = await openWorker(all.at(-1) ?? '', all.length, shared);
      if (all.length > checkpoint.data.workers.length) checkpoint.data.workers = all;
      checkpoint.save();
      benches.push(bench);
      return bench;
    },
    commitRecord: (path, subject) =>
      queue.whenEmpty(async () => {
        await backlog.syncOrEnd();
        await committer.commitRecord(path, subject);
        await trunk.catchUp();
      }),
  };
}

/** Runs the loops at once. A failure that would meet them all ends them all; else the last to end with a stop says how. */
export async function sideBySide(
  loops: readonly ((signal: AbortSignal) => Promise<Stop | null>)[],
  signal: AbortSignal,
): Promise<Stop> {
  const halt = new AbortController();
  const either = AbortSignal.any([signal, halt.signal]);
  const endings: Stop[] = [];
  const errors: unknown[] = [];
  await Promise.all(
    loops.map(async (loop) => {
      try {
        const ending = await loop(either);
        if (ending) endings.unshift(ending);
        if (ending?.reason === 'engine-failed') halt.abort();
      } catch (error) {
        errors.push(error);
        halt.abort();
      }
    }),
  );
  const ending = endings.findLast(({ reason }) => reason === 'engine-failed') ?? endings[0];
  if (errors.length > 0 || !ending) throw errors[0];
  return ending;
}

async function openWorker(top: string, worker: number, shared: Shared): Promise<Bench> {
  const { home, readied, trunk, queue, backlog } = shared;
  const site = workerSite(home.site, top, worker);
  const { git, setup, journal, checkpoint } = site;
  await git.run([...NO_HOOKS, 'checkout', '--quiet', '--force', '--detach', trunk.tip]);
  const sandbox = home.sandbox && (await confine(site, home.sandbox)).sandbox;
  if (checkpoint.data.inFlight || checkpoint.data.underway) {
    Object.assign(checkpoint.data, { inFlight: null, underway: null });
    checkpoint.save();
  }
  copyIgnoredFiles(home.site, shared.status.ignored, top);

  const worktree = new Worktree(site, trunk.tip, home.site.places.protected);
  const furnishing = { git, setup, journal, env: site.env('build'), sandbox };
  const keepReady = () => keepFurnished(furnishing);
  await furnish(furnishing);
  // What the set-up or an earlier run left is no task's work.
  const status = await readStatus(git, { withIgnored: true });
  if (worktree.noteCheckOutput(status).length > 0) await worktree.discard('set-up');
  site.userFiles.copyAside(status, new Set());

  const { checks, accepted } = readied.checking;
  const strictness = () => `${checks.current.length} ${accepted.names.length}`;
  const commitLocally = landInPlace(worktree, site);
  const lane = new Lane({ queue, trunk, backlog, git, worktree, journal, commitLocally, keepReady, strictness });
  const verification = workerVerification(
    site,
    sandbox,
    home,
    readied.checking,
    () => trunk.tip !== home.checkout.base,
  );
  return { worker, site, sandbox, checkout: worktree, verification, route: lane, landing: lane };
}
