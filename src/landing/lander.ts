import type { Verifier } from '../checks/verifier.ts';
import { requirePlan } from '../config/read-plan.ts';
import { gist } from '../formats/wording.ts';
import { readStatus } from '../git/status.ts';
import { note, warn } from '../kernel/events.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import { highestId } from '../plan/edit.ts';
import type { Plan } from '../plan/parse.ts';
import { countTasks } from '../plan/task-counts.ts';
import { idHistory, type Site } from '../workspace/site.ts';
import type { Held, Item, Resolved } from './item.ts';
import { readCommit } from './landing.ts';
import { passTrial } from './trial.ts';
import { FAST_FORWARD } from './trunk.ts';

const MOST_TRIES = 3;

interface LanderParts {
  /** The checkout whose branch moves. */
  site: Site;
  /** Where items are tried. Its run is the one that is journalled, and that the user can stop. */
  scratch: Site;
  branch: string | null;
  verifier: Verifier;
}

/** Moves the user's branch to each commit that passes its trial, and holds back the rest. */
export class Lander {
  readonly held: Held[] = [];
  readonly #parts: LanderParts;

  constructor(parts: LanderParts) {
    this.#parts = parts;
  }

  /** Returns whether the item has landed or need not. */
  async settle(item: Item): Promise<boolean> {
    const { journal, setup } = this.#parts.scratch;
    const { commit, subject } = item;
    const needed = this.held.find((earlier) => item.needs.includes(earlier.commit));
    const outcome = needed ? failure(`it builds on ${needed.commit.slice(0, 7)}`) : await this.#land(item);
    const name = `${commit.slice(0, 7)} "${gist(subject, 60)}"`;
    if (outcome.kind !== 'failed') {
      if (outcome.leftOut) note(journal, `Left out ${name}: ${outcome.leftOut}.`);
      return true;
    }
    if (setup.signal.aborted) return false;
    this.held.push({ commit, subject, reason: this.#parts.site.setup.redact(outcome.summary), fault: outcome.fault });
    warn(journal, `Held back ${name}: ${outcome.summary}`);
    return false;
  }

  /** The user may go on committing meanwhile, and then the item is tried on their commit. */
  async #land(item: Item): Promise<Resolved | Failure> {
    const { site, scratch, branch, verifier } = this.#parts;
    const { git, places, setup } = site;
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const { head, entries } = await readStatus(git);
      if (head === null || entries.some(({ path }) => path === places.plan))
        return failure('the plan has uncommitted changes');
      const current = requirePlan(setup.root);
      const resolved = item.resolve(current, idHistory(site));
      if (resolved.kind !== 'resolved') return resolved;
      const passed = await passTrial(scratch, verifier, resolved, head);
      if (passed.kind === 'failed') return passed;

      const now = await readStatus(git);
      if (now.branch !== branch) return failure(`the checkout has left ${branch ?? 'its commit'}`);
      if (now.head !== head) continue;
      if (passed.commit !== head) {
        const { exitCode, stderr } = await git.attempt([...FAST_FORWARD, passed.commit]);
        if (exitCode !== 0) return failure(`your uncommitted work is in its way: ${gist(stderr, 300)}`);
        await this.#noteLanded(resolved, passed.commit);
      }
      this.#adopt(resolved.plan, current);
      return resolved;
    }
    return failure('the branch moved each time that it was checked');
  }

  async #noteLanded({ task, reverts }: Resolved, commit: string): Promise<void> {
    const { site, scratch, verifier } = this.#parts;
    if (reverts) site.landed.delete(reverts);
    if (!task) return;
    site.landed.add(task.id);
    const { added, removed } = await readCommit(site.git, commit, site.places.plan);
    scratch.journal.record({ type: 'landed', task, commit, added, removed, checked: verifier.landed().checked });
  }

  #adopt(plan: Plan, earlier: Plan): void {
    const { site, scratch } = this.#parts;
    const file = site.run.planFile();
    // A plan that git ignores comes with no commit.
    if (plan.text !== earlier.text && file.read() === earlier.text) file.write(plan.text);
    site.checkpoint.data.highestId = Math.max(site.checkpoint.data.highestId, highestId(plan));
    site.checkpoint.save();
    scratch.journal.record({ type: 'progress', tasks: countTasks(plan) });
  }
}
