import { join, relative, resolve, sep } from 'node:path';
import { type ProjectRepository, projectAt, repositoryOf } from '../config/project.ts';
import type { Setup } from '../config/setup.ts';
import { LAYOUT, OWN_PATHS, PROTECTED_PATHS } from '../formats/layout.ts';
import { Committer } from '../git/committer.ts';
import { Git, withoutPushing } from '../git/git.ts';
import { listStashes } from '../git/history.ts';
import { separatePushUrls } from '../git/pusher.ts';
import { type LandedIds, landedTaskIds } from '../git/task-commits.ts';
import { loadCheckpoint } from '../journal/checkpoint.ts';
import type { IdHistory } from '../plan/ids.ts';
import { type Ground, Run } from '../run/run.ts';
import { contains, realPath } from '../system/sandbox/rules.ts';
import type { CheckoutParts } from './checkout.ts';
import { type Places, UserFiles } from './user-files.ts';

/** A checkout, with all that a run needs in it but the sandbox, which `confine` adds. Opening one writes nothing. */
export interface Site extends CheckoutParts, Ground {
  repository: ProjectRepository;
  /** Absent in the user's own checkout. */
  worker?: number;
  /** The ids in commit trailers. */
  landed: LandedIds;
}

export async function openSite(given: Setup): Promise<Site> {
  const run = new Run(given);
  const { setup } = run;
  const git = gitFor(setup, run);
  const [pushUrls, stashes, landed] = await Promise.all([
    separatePushUrls(git),
    listStashes(git),
    landedTaskIds(git, repositoryOf(setup).prefix),
  ]);
  const guarded = withoutPushing(setup.env, pushUrls);
  const env: Site['env'] = (...args) => ({ ...guarded, ...run.variables(...args) });
  return assemble(setup, { run, git, journal: run, stashes, landed, env, places: placesOf(setup, run) });
}

/** The same run's site in a worker's worktree. */
export function workerSite(main: Site, top: string, worker: number): Site {
  const { run, stashes, landed } = main;
  const { plan, originals } = main.places;
  const root = resolve(top, main.repository.prefix);
  const setup = { ...main.setup, ...projectAt(root) };
  const own = { VRALPHY_WORKER: String(worker), VRALPHY_PLAN_FILE: join(root, LAYOUT.plan) };
  return assemble(setup, {
    run,
    stashes,
    landed,
    worker,
    git: gitFor(setup, run),
    journal: run.journalOf(worker),
    env: (role, taskId) => ({ ...main.env(role, taskId), ...own }),
    places: { ...placesOf(setup, run), plan, protected: [], originals: join(originals, `worker-${worker}`) },
  });
}

function gitFor(setup: Setup, run: Run): Git {
  const readOnly = setup.flags.dryRun ? { GIT_OPTIONAL_LOCKS: '0' } : {};
  return new Git(repositoryOf(setup), { ...setup.env, ...readOnly, VRALPHY_RUN_ID: run.id }, setup.redact);
}

function assemble(
  setup: Setup,
  parts: Pick<Site, 'run' | 'worker' | 'git' | 'journal' | 'stashes' | 'landed' | 'env' | 'places'>,
): Site {
  const repository = repositoryOf(setup);
  const checkpoint = loadCheckpoint(repository.stateDir);
  const readOnly = new Set([
    ...PROTECTED_PATHS.map((path) => join(setup.root, path)),
    ...parts.places.protected.map((path) => join(repository.top, path)),
  ]);
  const site: Site = {
    ...parts,
    setup,
    repository,
    runId: parts.run.id,
    logFile: parts.run.logFile,
    readOnly: [...readOnly],
    checkpoint,
    userFiles: new UserFiles(parts.places, checkpoint, parts.journal),
    sandbox: null,
    committer: new Committer(parts.git, () => ({
      env: site.env('build', checkpoint.data.inFlight?.build?.taskId),
      sandbox: site.sandbox,
    })),
  };
  return site;
}

/** The highest number that any task id is known to have had. */
export function highestUsedId({ landed, checkpoint }: Site): number {
  return [...landed, ...landed.reverted].reduce(
    (highest, id) => Math.max(highest, Number(/\d+$/.exec(id)) || 0),
    checkpoint.data.highestId,
  );
}

export function idHistory(site: Site): IdHistory {
  return { highestUsed: highestUsedId(site), isLanded: (id) => site.landed.has(id) };
}

function placesOf(setup: Setup, run: Run): Places {
  const { config, root } = setup;
  const { top, prefix, stateDir } = repositoryOf(setup);
  const inRepository = (file: string) => (contains(top, file) ? [relative(top, file).replaceAll(sep, '/')] : []);
  // git shows a change that was made through a link under the name of its target.
  const namesOf = (path: string) => [...inRepository(realPath(join(root, path))), prefix + path];
  const [plan = ''] = namesOf(LAYOUT.plan);
  return {
    top,
    prefix,
    plan,
    guide: prefix + LAYOUT.guide,
    own: OWN_PATHS.flatMap(namesOf),
    protected: [...new Set([...PROTECTED_PATHS.flatMap(namesOf), ...(config.file ? inRepository(config.file) : [])])],
    copies: join(stateDir, 'copies'),
    originals: join(run.folder.path, 'originals'),
  };
}
