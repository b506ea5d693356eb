import { Verifier, type VerifierPorts } from '../../checks/verifier.ts';
import { UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { blankMemory } from '../../kernel/checkpoint.ts';
import { note } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import { type Checking, verifierPorts } from '../../workspace/checks.ts';
import type { Site } from '../../workspace/site.ts';
import type { Station } from './ports.ts';

/** A worker's checks: the run's own list, run in its worktree. */
export class WorkerVerifier extends Verifier {
  readonly #home: Station;
  readonly #homeVerifier: Verifier;
  readonly #memory: VerifierPorts['memory'];
  readonly #hasAgentsCode: () => boolean;

  constructor(site: Site, home: Station, { checks, accepted, verifier }: Checking, hasAgentsCode: () => boolean) {
    // A pass in the user's checkout says nothing of whether a worktree has all that the checks need.
    const memory = { ...blankMemory(), reported: home.checkpoint.data.reported };
    super({ ...verifierPorts(site), checks, accepted, memory, hasAgentsCode });
    this.#home = home;
    this.#homeVerifier = verifier;
    this.#memory = memory;
    this.#hasAgentsCode = hasAgentsCode;
  }

  override landed(): ReturnType<Verifier['landed']> {
    this.#home.checkpoint.data.passed = this.#memory.passed;
    return super.landed();
  }

  /** No agent should be paid to mend what only a worktree lacks. */
  override async baseline(tree: string, signal: AbortSignal): Promise<Failure | null> {
    const { workspace, journal } = this.#home;
    const red = await super.baseline(tree, signal);
    if (!red || this.#hasAgentsCode()) return red;
    note(journal, 'Trying what failed in your own checkout.');
    const isRedAtHome = await workspace.inspect((atHome) => this.#homeVerifier.isAnyRed(this.failing, atHome, signal));
    if (isRedAtHome || signal.aborted) return red;
    throw new UserError(
      `A check passes in your checkout, but not in a fresh worktree: ${red.summary}`,
      `Commit the files that they need, list ignored ones under "copy", or set "setup", in ${LAYOUT.config}.`,
    );
  }
}
