import { messageOf } from '../../errors.ts';
import { NO_HOOKS } from '../../git/git.ts';
import { readStatus } from '../../git/status.ts';
import { warn } from '../../kernel/events.ts';
import type { Stop } from '../../kernel/stop.ts';
import { landInPlace } from '../../landing/landing.ts';
import { Lane } from '../../landing/lane.ts';
import { MergeQueue } from '../../landing/queue.ts';
import { Trunk } from '../../landing/trunk.ts';
import { sideBySide } from '../../run/side-by-side.ts';
import { layoutOf } from '../../workspace/confinement.ts';
import { copyIgnoredFiles, furnish, keepFurnished } from '../../workspace/dependencies.ts';
import { type Site, workerSite } from '../../workspace/site.ts';
import { provideWorktree } from '../../workspace/worker-worktrees.ts';
import { Worktree } from '../../workspace/worktree.ts';
import type { Station } from './ports.ts';
import { shelve } from './saved-work.ts';
import type { Stations } from './stations.ts';
import { WorkerVerifier } from './worker-verifier.ts';
import type { Build } from './workflow.ts';

/** The stations of a parallel build, each in a worktree. All land on the branch of `home`, through one queue. */
export class Workers {
  readonly #stations: Stations;
  readonly #home: Station;
  /** What git ignores in the user's checkout. */
  readonly #ignored: readonly string[];
  readonly #trunk: Trunk;
  readonly #queue = new MergeQueue();
  readonly #sites: Site[] = [];
  #count = 0;

  constructor(stations: Stations, home: Station, ignored: readonly string[]) {
    const { git, places, checkpoint } = stations.main;
    this.#stations = stations;
    this.#home = home;
    this.#ignored = ignored;
    this.#trunk = new Trunk(git, places.plan, checkpoint, home.workspace.base);
    stations.backlog.branch = this.#trunk;
  }

  /** Opens one more. */
  async open(): Promise<Station> {
    const { main, job, backlog } = this.#stations;
    const [trunk, home] = [this.#trunk, this.#home];
    const worker = ++this.#count;
    await shelve(home, main.checkpoint);
    const site = workerSite(main, await provideWorktree(main, worker), worker);
    const worktree = await this.#prepare(site);
    this.#sites.push(site);
    main.checkpoint.data.workers.push(site.git.top);
    main.checkpoint.save();

    const { checks, accepted } = job.checking;
    const lane = new Lane({
      ...site,
      trunk,
      backlog,
      worktree,
      queue: this.#queue,
      commitLocally: landInPlace(worktree, site),
      keepReady: () => keepFurnished(site),
      strictness: () => `${checks.current.length} ${accepted.names.length}`,
    });
    const verifier = new WorkerVerifier(site, home, job.checking, () => trunk.tip !== home.workspace.base);
    return this.#stations.add(site, worktree, verifier, lane);
  }

  /** Builds at the first station, and opens more as the plan has work for them. */
  work(build: Build, first: Station): Promise<Stop> {
    const { main, job } = this.#stations;
    const join = (signal: AbortSignal) => this.#joinWhenNeeded(build, signal);
    const others = Array.from({ length: job.workers - 1 }, () => join);
    return sideBySide([(signal) => this.#workAt(build, first, signal), ...others], main.setup.signal);
  }

  /** Waits until no change in the queue is built on the branch as it is. */
  commitRecord(path: string, subject: string): Promise<void> {
    const { main, backlog } = this.#stations;
    return this.#queue.whenEmpty(async () => {
      await backlog.syncOrEnd();
      await main.committer.commitRecord(path, subject);
      await this.#trunk.catchUp();
    });
  }

  close(): void {
    Object.assign(this.#home.checkpoint.data, { workers: [], advancing: null });
    for (const { userFiles } of this.#sites) userFiles.close();
  }

  #workAt(build: Build, station: Station, signal: AbortSignal): Promise<Stop> {
    return this.#stations.loopAt(build, station, signal).finally(() => {
      this.#stations.main.run.meter.workers--;
      return build.retire(station);
    });
  }

  async #joinWhenNeeded(build: Build, signal: AbortSignal): Promise<Stop | null> {
    const { run } = this.#stations.main;
    if (!(await build.needsAnotherStation())) return null;
    // Before the wait, so that the call that is about to be made leaves it a share of the budget.
    run.meter.workers++;
    const station = await this.open().catch((error) => {
      run.meter.workers--;
      warn(run, `Going on without another worker. ${messageOf(error)}`);
    });
    return station ? this.#workAt(build, station, signal) : null;
  }

  /** Brings a worktree to the branch's tip, with what git does not give it and nothing of an earlier run's. */
  async #prepare(site: Site): Promise<Worktree> {
    const { main } = this.#stations;
    const { git, checkpoint } = site;
    const { tip } = this.#trunk;
    await git.run([...NO_HOOKS, 'checkout', '--quiet', '--force', '--detach', tip]);
    // The main site's sandbox spares a second probe.
    site.sandbox = main.sandbox?.around(await layoutOf(site.setup, git)) ?? null;
    if (checkpoint.data.inFlight || checkpoint.data.underway) {
      Object.assign(checkpoint.data, { inFlight: null, underway: null });
      checkpoint.save();
    }
    copyIgnoredFiles(main, this.#ignored, git.top);
    await furnish(site);
    const worktree = new Worktree(site, tip, main.places.protected);
    const status = await readStatus(git, { withIgnored: true });
    if (worktree.noteCheckOutput(status).length > 0) await worktree.discard('set-up');
    site.userFiles.copyAside(status, new Set());
    return worktree;
  }
}
