// Keeps a build from paying for work that the user's git hooks would refuse whatever it was.
//
// The hooks are tried before the first call, with nothing staged. That settles it for a protected branch and a missing
// program. Any other refusal may be of a red suite or a missing changelog entry, so it is only kept. If they then refuse a
// task's work in the same words, the work was not the reason.

import { mayBeInstalledLater } from '../../checks/missing-program.ts';
import { throwIfAny, UserError } from '../../errors.ts';
import type { CommitRules } from '../../git/commit-rules.ts';
import { couldNotRun, isRefusedMessage, programNotFoundIn, saysTheSame } from '../../git/hook-output.ts';
import { deleteRef } from '../../git/refs.ts';
import { warn } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import { type Stop, stop } from '../../kernel/stop.ts';
import type { Task } from '../../plan/parse.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import {
  hasCommitHooks,
  preCommitScript,
  protectedBranch,
  QUICK_TRIAL,
  reasonOf,
  tryCommit,
  tryMessages,
} from '../../workspace/refusing-hooks.ts';

/** A file's name, or a look at the changes or at a file. A hook that shows one may want something that an agent can give. */
const LOOKS_AT_FILES = /(?<![\w./:-])[\w/-]+\.[a-z]{1,4}\b|change(log|set)|git diff|(test|\[|!) -[defs] "?\w/i;
const HOOK_ITSELF_FAILED = /(pre-commit|commit-msg)\W.*not found|bad interpreter/;
const HOW_TO_FIX =
  'Fix or remove the hook, so that git commit --allow-empty works, or use a branch that it allows with --branch';

export class HookHealth {
  /** How the run ends, once the hooks are known to refuse every commit. */
  ending: Stop | null = null;
  readonly #rules: CommitRules;
  /** The refusal of a commit with no work in it, unless one has been accepted since. */
  #ofNoWork: Failure | null = null;

  constructor(rules: CommitRules) {
    this.#rules = rules;
  }

  /** Refuses the build if no commit could be made. The workspace holds no work. */
  async preflight(workspace: Checkout, tasks: readonly Task[]): Promise<void> {
    if (!(await hasCommitHooks(workspace))) return;
    workspace.checkpoint.beginChecking();
    try {
      this.#ofNoWork = await this.#tryWithNoWork(workspace, tasks);
    } finally {
      await undoWhatHooksWrote(workspace);
    }
  }

  recordLanding(): void {
    this.#ofNoWork = null;
  }

  /** Ends the run if no other work would fare better than the work that is staged. `before` is the task's last failure. */
  async judgeRefusal(workspace: Checkout, refusal: Failure, before: Failure | null): Promise<Stop | null> {
    if (await this.#refusesAnyWork(workspace, refusal, before)) {
      this.#close(`A git hook refuses every commit: ${reasonOf(refusal)}`, HOW_TO_FIX);
    } else if (!isRefusedMessage(refusal)) {
      const error = await protectedBranch(workspace, refusal, {});
      if (error && !workspace.setup.signal.aborted) this.#close(error.message, error.fix);
    }
    return this.ending;
  }

  async #tryWithNoWork(workspace: Checkout, tasks: readonly Task[]): Promise<Failure | null> {
    const refusal = await tryCommit(workspace, QUICK_TRIAL);
    if (!refusal) return null;
    throwIfAny(await protectedBranch(workspace, refusal, QUICK_TRIAL));
    const program = programNotFoundIn(refusal.detail);
    if (program && !mayBeInstalledLater(program, { root: workspace.setup.root, tasks }))
      throw new UserError(
        `A git hook cannot run, so no commit could be made: ${reasonOf(refusal)}`,
        `Install ${program}, or fix or remove the hook. If a task is to install it, name it in that task's title or notes.`,
      );
    if (!isRefusedMessage(refusal) || couldNotRun(refusal.detail)) return refusal;
    const found = await tryMessages(workspace, refusal);
    if (found !== 'reworded') this.#rules.learn(reasonOf(refusal));
    return found === 'unread' ? refusal : null;
  }

  async #refusesAnyWork(workspace: Checkout, refusal: Failure, before: Failure | null): Promise<boolean> {
    if (!this.#ofNoWork || !saysTheSame(refusal, this.#ofNoWork)) return HOOK_ITSELF_FAILED.test(refusal.detail);
    if (isRefusedMessage(refusal) || couldNotRun(refusal.detail) || (before && saysTheSame(refusal, before)))
      return true;
    return !LOOKS_AT_FILES.test(`${refusal.detail}\n${await preCommitScript(workspace)}`);
  }

  #close(message: string, fix = ''): void {
    this.#rules.isBranchClosed = true;
    this.ending = stop('needs-person', message, `${fix}. The next build goes on from the work, which is kept.`);
  }
}

async function undoWhatHooksWrote(workspace: Checkout): Promise<void> {
  if (workspace.noteCheckOutput(await workspace.readStatus()).length === 0) return;
  const ref = await workspace.moveWorkToRef('hook-output');
  // In the user's checkout, they may have saved a file meanwhile.
  if (ref && workspace.isVralphys) await deleteRef(workspace.git, ref);
  else if (ref)
    warn(
      workspace.journal,
      `Undid what changed while the git hooks were tried. To get it back: git cherry-pick -n ${ref}`,
    );
}
