import { randomBytes } from 'node:crypto';
import { renameSync, symlinkSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { repositoryOf } from '../../config/project.ts';
import type { BuildOptions } from '../../config/session.ts';
import { type Loop, LoopRecords } from '../../journal/loop-record.ts';
import { runFolder } from '../../journal/runs.ts';
import type { Run } from '../../run/run.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { openCheckout } from '../../workspace/checkout.ts';
import { createLoop, whereTheWorkIs } from './in-worktree.ts';

/**
 * Where a build goes on when it can no longer land on the user's branch. It becomes a loop, so that its work is followed,
 * resumed and merged like that of `build --worktree`.
 */
export class OwnBranch {
  readonly #run: Run;
  readonly #checkout: Checkout;
  readonly #options: BuildOptions;
  #loop: Loop | null = null;

  constructor(run: Run, checkout: Checkout, options: BuildOptions) {
    this.#run = run;
    this.#checkout = checkout;
    this.#options = options;
  }

  async create(tip: string, why: string): Promise<Checkout> {
    const run = this.#run;
    const id = randomBytes(3).toString('hex');
    const loop = await createLoop(this.#checkout, this.#options, {
      id,
      branch: `vralphy/${id}`,
      base: tip,
      ownsBranch: true,
    });
    this.#loop = loop;
    // Views find a loop's runs in its folder. The link keeps the paths that the run has handed out working.
    const moved = runFolder(this.#records.folderOf(loop), run.id).path;
    renameSync(run.folder.path, moved);
    symlinkSync(relative(dirname(run.folder.path), moved), run.folder.path);
    run.record({
      type: 'branched',
      branch: loop.branch,
      loop: id,
      why: why.replace(/^./, (first) => first.toUpperCase()).replace(/\.$/, ''),
    });
    return openCheckout(run, this.#checkout.optionsForWorktree(loop.top).worktree);
  }

  close(): void {
    const loop = this.#loop;
    if (!loop) return;
    this.#records.save(loop, { process: null });
    this.#run.setup.view.say('result', whereTheWorkIs(loop));
  }

  get #records(): LoopRecords {
    return new LoopRecords(repositoryOf(this.#checkout.setup));
  }
}
