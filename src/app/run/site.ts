import { join, relative, sep } from 'node:path';
import { LAYOUT, PROTECTED_PATHS } from '../../documents/layout.ts';
import { UserError } from '../../errors.ts';
import type { CheckoutParts } from '../../git/checkout.ts';
import { Committer } from '../../git/committer.ts';
import { Git, withoutPushing } from '../../git/git.ts';
import { landedTaskIds, listStashes } from '../../git/history.ts';
import { separatePushUrls } from '../../git/pusher.ts';
import { type Places, UserFiles } from '../../git/user-files.ts';
import { loadCheckpoint } from '../../journal/checkpoint.ts';
import type { Command, Environment } from '../../system/command.ts';
import { acquireLock } from '../../system/lock.ts';
import { type ProjectRepository, repositoryOf } from '../project.ts';
import type { Setup } from '../setup.ts';
import { Run } from './run.ts';

/** A checkout, with all that a run needs to work in it. Opening one writes nothing. */
export interface Site extends CheckoutParts {
  setup: Setup;
  repository: ProjectRepository;
  run: Run;
  /** For engines and checks, which cannot push. */
  env(role: string, taskId?: string, planFile?: string): Environment;
  /** The ids in commit trailers. */
  landed: Set<string>;
  /** Set once the sandbox is open. */
  confineHooks: ((command: Command) => Promise<Command>) | null;
}

export async function openSite(setup: Setup): Promise<Site> {
  const repository = repositoryOf(setup);
  const run = new Run(setup);
  const readOnly = setup.flags.dryRun ? { GIT_OPTIONAL_LOCKS: '0' } : {};
  const git = new Git(repository, { ...setup.env, ...readOnly, VRALPHY_RUN_ID: run.id });
  const [pushUrls, stashes, landed] = await Promise.all([
    separatePushUrls(git),
    listStashes(git),
    landedTaskIds(git, repository.prefix),
  ]);
  const guarded = withoutPushing(setup.env, pushUrls);
  const checkpoint = loadCheckpoint(repository.stateDir);
  const places = placesOf(setup, repository, run);
  const site: Site = {
    setup,
    repository,
    run,
    runId: run.id,
    journal: run,
    git,
    checkpoint,
    places,
    stashes,
    landed,
    userFiles: new UserFiles(places, checkpoint, run),
    env: (...args) => ({ ...guarded, ...run.variables(...args) }),
    confineHooks: null,
    committer: new Committer(git, async (command) => {
      const env = { ...command.env, ...site.env('build', checkpoint.data.inFlight?.build?.taskId) };
      return site.confineHooks ? site.confineHooks({ ...command, env }) : { ...command, env };
    }),
  };
  return site;
}

/** Does `work` as the only run in this checkout. */
export async function holdingCheckout<Result>(setup: Setup, work: () => Promise<Result>): Promise<Result> {
  if (setup.flags.dryRun) return work();
  const lock = await acquireLock(repositoryOf(setup).lockDir);
  if ('heldBy' in lock) {
    throw new UserError(
      `Another vralphy run (process ${lock.heldBy}) holds this checkout.`,
      `Wait for it, or stop it with: kill ${lock.heldBy}`,
    );
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** The highest number that any task id is known to have had. */
export function highestUsedId({ landed, checkpoint }: Site): number {
  return [...landed].reduce(
    (highest, id) => Math.max(highest, Number(/\d+$/.exec(id)) || 0),
    checkpoint.data.highestId,
  );
}

function placesOf({ config }: Setup, { top, prefix, stateDir }: ProjectRepository, run: Run): Places {
  const configFile = config.file && relative(top, config.file).replaceAll(sep, '/');
  const namedConfig = configFile && !configFile.startsWith('../') ? [configFile] : [];
  return {
    top,
    prefix,
    plan: prefix + LAYOUT.plan,
    guide: prefix + LAYOUT.guide,
    protected: [...new Set([...PROTECTED_PATHS.map((path) => prefix + path), ...namedConfig])],
    copies: join(stateDir, 'copies'),
    originals: join(run.folder.path, 'originals'),
  };
}
