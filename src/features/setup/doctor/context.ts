// What the diagnostics share. Each part is opened on first use, so `--check` pays only for what it names.

import { join } from 'node:path';
import { repositoryOf } from '../../../config/project.ts';
import type { Session } from '../../../config/session.ts';
import { loadSetup, type Setup } from '../../../config/setup.ts';
import { asUserError } from '../../../errors.ts';
import { withoutPushing } from '../../../git/git.ts';
import { Run } from '../../../run/run.ts';
import { acquireLock, lockHolder } from '../../../system/lock.ts';
import { classifyChanges, unconfirmedObstacle } from '../../../workspace/changes.ts';
import { type Checkout, openCheckout } from '../../../workspace/checkout.ts';
import { Workspace } from '../../../workspace/workspace.ts';
import { openWorktree, type Worktree } from '../../../workspace/worktree.ts';
import { buildsInPlace } from '../../build/job.ts';

export interface DoctorContext {
  setup: () => Setup;
  run: () => Run;
  checkout: () => Promise<Checkout>;
  /** The worktree that the next build will use, set up. Where none can be opened, this gives the reason. */
  worktree: () => Promise<Worktree | string>;
  /** Where to start an engine: that worktree, or else the project's own folder. */
  workspace: () => Promise<Workspace>;
  /** The process of a run that is working in this checkout. */
  otherRun: () => number | null;
  /** Returns the warnings since its last call. */
  warnings: () => string[];
  close: () => void;
}

/** `doctor` leaves no run behind, so its logs go to a temporary folder. */
class Rehearsal extends Run {
  readonly #logs: string;
  #files = 0;

  constructor(setup: Setup, logs: string) {
    super(setup);
    this.#logs = logs;
  }

  override newFile(name: string): string {
    return join(this.#logs, `${++this.#files}-${name}`);
  }
}

export function doctorContext(session: Session, logs: string): DoctorContext {
  const warnings: string[] = [];
  const say: Session['view']['say'] = (level, text) =>
    level === 'warning' ? void warnings.push(text) : session.view.say(level, text);
  const cleanUps: (() => void)[] = [];
  const setup = once(() => loadSetup({ ...session, view: { ...session.view, say } }));
  const run = once(() => new Rehearsal(setup(), logs));
  const checkout = once(() => openCheckout(run()));
  const worktree = once(async () => openBuildsWorktree(await checkout(), cleanUps));
  return {
    setup,
    run,
    checkout,
    worktree,
    async workspace() {
      if (!setup().repository) return new Workspace(run(), { env: withoutPushing(setup().env), readOnly: [] });
      // Another diagnostic reports a worktree that cannot be set up.
      const opened = await worktree().catch((error: unknown) => asUserError(error)?.message ?? Promise.reject(error));
      return typeof opened === 'string' ? checkout() : opened;
    },
    otherRun() {
      const holder = lockHolder(repositoryOf(setup()).lockDir);
      return holder === process.pid ? null : holder;
    },
    warnings: () => [...new Set(warnings.splice(0))],
    close() {
      for (const cleanUp of cleanUps.toReversed()) cleanUp();
    },
  };
}

async function openBuildsWorktree(checkout: Checkout, cleanUps: (() => void)[]): Promise<Worktree | string> {
  const { setup, checkpoint } = checkout;
  if (setup.flags.dryRun) return 'a dry run opens no worktree';
  if (buildsInPlace(checkout)) return 'builds work in this checkout';
  const lock = await acquireLock(repositoryOf(setup).lockDir);
  if ('heldBy' in lock) return 'a run is using the worktree';
  cleanUps.push(() => lock.release());
  const { inFlight, workers } = checkpoint.data;
  if (inFlight || workers.length > 0) return 'the worktree may hold work of a run that was cut off';
  const changes = await classifyChanges(checkout);
  if (unconfirmedObstacle(changes)) return "the config may be an agent's";
  if (changes.status.head === null) return 'there is no commit to make a worktree from';
  const worktree = await openWorktree(checkout, 1, changes.status.head);
  cleanUps.push(() => {
    worktree.userFiles.close();
    checkpoint.setWorkers([]);
  });
  return worktree;
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
