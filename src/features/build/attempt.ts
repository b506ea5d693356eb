import type { Surroundings } from '../../checks/verifier.ts';
import { clip } from '../../formats/text.ts';
import { counted, gist, listed, paragraphs } from '../../formats/wording.ts';
import { isRefusedMessage } from '../../git/hook-output.ts';
import { deleteRef, PARKED } from '../../git/refs.ts';
import { type Fingerprints, type TaskProgress, untried } from '../../journal/checkpoint.ts';
import type { AgentRequest, AgentResult, EngineFailure } from '../../kernel/agent.ts';
import type { Change } from '../../kernel/check.ts';
import { note, type ParkCause, type TaskRef } from '../../kernel/events.ts';
import { type Failure, failure, type Landed, type Outcome, type Step } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import { withFilesAsCheckedOut } from '../../landing/checked-out-gate.ts';
import { withDependencies } from '../../landing/dependency-gate.ts';
import { contentGate } from '../../landing/gates.ts';
import { land, landedEvent, type WorkToLand } from '../../landing/landing.ts';
import { submoduleGate } from '../../landing/submodule-gate.ts';
import { canSplit, idsOf, membersOf, refOf, type Work, workOf } from '../../plan/groups.ts';
import { heldUpBy, isNamed, tasksNamed } from '../../plan/order.ts';
import { notesOf } from '../../plan/remarks.ts';
import { identityOf } from '../../plan/task-identity.ts';
import { PARK_SUBJECT, type Proof, trailersFor, withPlanName, withTrailers } from '../../plan/trailers.ts';
import { type Checkout, NO_MERGES } from '../../workspace/checkout.ts';
import { isNewConflict, resumeTask } from '../../workspace/saved-work.ts';
import { withScenarioSurroundings } from '../exam/as-check.ts';
import { examinedSpecOf, isRepair } from '../exam/repairs.ts';
import { type BranchHealth, FIX_CHECKS_TITLE } from './branch-health.ts';
import { TaskChallenge } from './challenge-gate.ts';
import { checksGate, isAfterMerge } from './checks-gate.ts';
import { MOST_ATTEMPTS, startAfreshIfLast, withRejection } from './last-attempt.ts';
import type { BuildPorts, Worker } from './ports.ts';
import type { Account } from './review-brief.ts';
import { splitGroup } from './split-group.ts';
import { commitSubject, otherMessages } from './subject.ts';

const MOST_IDLE_ATTEMPTS = 2;
/** Only the user's own commits, which wait for no reservation, can cause so many. */
const MOST_FREE_CONFLICTS = 10;

interface AttemptParts {
  worker: Worker;
  ports: BuildPorts;
  health: BranchHealth;
  /** For a task that vralphy has added: the failure that it is to fix. */
  toFix: Failure | null;
  signal: AbortSignal;
}

/** One try at one task: `begin` writes the brief, `judge` lands what the agent claims, and `settle` records the outcome. */
export class Attempt implements Step {
  readonly kind = 'step';
  readonly task: TaskRef;
  readonly #task: Work;
  readonly #parts: AttemptParts;
  /** What earlier attempts at the task have left. */
  #earlier: TaskProgress;
  /** The agent's last message. */
  #said = '';
  /** The tasks of a group that the builder gave up on. */
  #blamed: readonly string[] = [];
  /** Set once the work has landed, which an error after that does not undo. */
  #commit: string | null = null;
  /** What the reviewer has judged to be wrong, after a dispute. */
  #withdrawn: { commands: string[]; reason: string } | null = null;

  constructor(task: Work, parts: AttemptParts) {
    const { underway } = parts.worker.workspace.checkpoint.data;
    this.task = refOf(task);
    this.#task = task;
    this.#parts = parts;
    const given = { task: identityOf(task), givenNotes: this.#notes };
    this.#earlier = underway?.taskId === task.id ? underway : { ...untried(task.id, parts.toFix), ...given };
  }

  async begin(): Promise<AgentRequest> {
    const { worker, ports } = this.#parts;
    const { backlog } = ports;
    const { workspace, planCopy } = worker;
    const { id } = this.#task;
    for (const member of membersOf(this.#task)) backlog.admit(member);
    const build = { taskId: id, base: workspace.base, branch: workspace.branch, group: this.task.group };
    workspace.checkpoint.beginAttempt({ runId: ports.runId, plan: backlog.plan.text, build }, this.#earlier);
    this.#earlier = await startAfreshIfLast(workspace, ports.checkpoint, this.#earlier);
    if (!workspace.checkpoint.hasPartialWork) workspace.merged = NO_MERGES;
    this.#earlier = await resumeTask(workspace, ports.checkpoint, this.#earlier, await worker.catchUp());
    workspace.journal.record({
      type: 'attempt-started',
      task: this.task,
      attempt: this.#earlier.attempts + 1,
      of: MOST_ATTEMPTS,
      mending: this.#earlier.lastFailure?.fault,
    });
    const isInPlace = planCopy === backlog.usersCopy;
    if (isInPlace) backlog.sync();
    else planCopy.write(backlog.plan);
    planCopy.file.setShown(true);
    return {
      ...ports.requestFor(this.#current, backlog.plan, this.#earlier, workspace),
      hasStarted: (cause) => this.#hasStarted(cause),
    };
  }

  async judge(result: AgentResult): Promise<Outcome | Stop> {
    const { worker, ports, signal } = this.#parts;
    const { workspace, planCopy } = worker;
    this.#said = result.text;
    const cannotLand = await workspace.reclaim();
    const claim = ports.backlog.absorb(planCopy, this.task.id);
    // The file now loses the agent's tick. The landing writes it again as it stages the work.
    planCopy.write(ports.backlog.plan);
    planCopy.file.setShown(false);
    if (claim.kind === 'done' && !cannotLand && !result.failure) {
      const outcome = await land(this.#workOf(result), workspace, ports.branch, signal);
      if (outcome.kind === 'failed' && outcome.fault === 'git-hook')
        return (await ports.hooks.judgeRefusal(workspace, outcome, this.#earlier.lastFailure)) ?? outcome;
      return (outcome.kind === 'failed' && (await this.#judgeDispute())) || outcome;
    }
    if (claim.kind === 'blocked' || claim.kind === 'question') {
      this.#blamed = claim.about ?? [];
      return { kind: 'gave-up', cause: claim.kind, text: claim.text };
    }
    if (result.failure) return unfinishedBy(result.failure);
    if (claim.kind === 'partial') return cannotLand ?? leftOpen(claim.open);
    return (await this.#judgeDispute()) ?? cannotLand ?? withoutClaim(result);
  }

  async settle(outcome: Outcome): Promise<void> {
    const { worker, ports, signal } = this.#parts;
    const { checkpoint } = worker.workspace;
    if (outcome.kind !== 'landed' && this.#commit === null) {
      await this.#recordNotLanded(outcome);
      checkpoint.endAttempt();
      if (this.#withdrawn) await ports.evidence.withdraw(this.#task, this.#withdrawn.commands, this.#withdrawn.reason);
      return;
    }
    checkpoint.endAttempt(null);
    // Work that was found wrong is of no more use, and may hold a secret. A parked ref is named in the plan, and stays.
    const { setAside } = this.#earlier;
    if (setAside && !setAside.startsWith(PARKED)) await deleteRef(worker.workspace.git, setAside);
    await ports.records.commitAcceptedFailures();
    await ports.records.commitLessons();
    if (this.#commit) await ports.publisher?.publish(this.#commit, signal);
  }

  /** `null` unless the builder has disputed a repair's check. */
  async #judgeDispute(): Promise<Outcome | Stop | null> {
    const { worker, ports, signal } = this.#parts;
    const { backlog } = ports;
    const task = backlog.plan.tasks.filter(isNamed).find(({ id }) => id === this.task.id);
    if (!task || !isRepair(task) || task.disputes.length === 0 || signal.aborted) return null;
    const { root } = worker.workspace.setup;
    const output = this.#earlier.lastFailure?.detail ?? '';
    const judged = await worker.reviewer.judgeDispute({ task, plan: backlog.plan, root, output }, signal);
    if ('kind' in judged) return judged;
    const { verdict, reason, commands } = judged;
    backlog.closeDispute(task);
    if (verdict === 'stands')
      return failure(`the dispute was not upheld: ${gist(reason, 200)}`, paragraphs(reason, output), 'review');
    if (verdict === 'withdrawn') {
      this.#withdrawn = { commands, reason };
      return { kind: 'unfinished' };
    }
    backlog.annotate(task.id, 'question', reason);
    return { kind: 'gave-up', cause: 'question', text: reason };
  }

  /** The work as the plan has it now. Notes may have been added to it, or have moved it to another line. */
  get #current(): Work {
    const tasks = tasksNamed(this.#parts.ports.backlog.plan, idsOf(this.#task));
    const first = tasks.find(({ id }) => id === this.#task.id);
    return first ? workOf(first, this.#task.members ? tasks : []) : this.#task;
  }

  get #notes(): string[] {
    return idsOf(this.#task).flatMap((id) => notesOf(this.#parts.ports.backlog.plan, id));
  }

  get #fixesChecks(): boolean {
    return this.#task.title === FIX_CHECKS_TITLE;
  }

  /** An agent that has resolved a conflict describes that, and not the task. */
  get #subject(): string {
    const { subject, conflicts, lastFailure } = this.#earlier;
    const hasMerged = conflicts || lastFailure?.fault === 'conflict' || isAfterMerge(lastFailure);
    const kept = hasMerged && !isRefusedMessage(lastFailure) ? subject : undefined;
    return kept ?? commitSubject(this.#parts.ports.redact(this.#said), this.task.title);
  }

  /** The agent's changes and the task's tick, for the landing. */
  #workOf({ text }: AgentResult): WorkToLand {
    const { worker, ports } = this.#parts;
    const { backlog } = ports;
    const { workspace, planCopy, verifier } = worker;
    const task = this.#task;
    const spec = examinedSpecOf(task);
    const surroundings: Surroundings | undefined = spec
      ? (run) => withScenarioSurroundings(workspace, spec, run)
      : undefined;
    const checks = checksGate(task, worker, {
      plan: () => backlog.plan,
      ignorePathFilters: this.#fixesChecks,
      surroundings,
      earlier: this.#earlier.lastFailure,
    });

    const account = this.#accountOf(text);
    const challenge = new TaskChallenge(worker, task, surroundings);
    let hasStaged = false;
    return {
      taskId: task.id,
      resolvesConflicts: true,
      gates: [
        submoduleGate(workspace),
        contentGate(workspace),
        withFilesAsCheckedOut(workspace, withDependencies(workspace, checks)),
        challenge.gate,
        worker.reviewer.gateFor(task, account, challenge),
      ],
      stage: async (ahead) => {
        // A check or a hook may have edited the plan since the last try.
        if (hasStaged && backlog.absorb(planCopy, task.id).kind !== 'done')
          return failure('a check or a git hook changed a tick');
        hasStaged = true;
        backlog.writeTick(planCopy, task.id, ahead);
        const change = await workspace.stage();
        const found = verifier.checksFoundIn(change);
        const trailers = () =>
          withPlanName(
            workspace.paths.planName,
            trailersFor(idsOf(task), task.specs, this.#proofOf(change, challenge), found),
          );
        const message = () => paragraphs(this.#subject, trailers());
        return {
          kind: 'staged',
          ...change,
          taskId: task.id,
          message,
          otherMessages: () => otherMessages(ports.redact(text)).map((other) => paragraphs(other, trailers())),
          finalMessage: (fromHooks) => withTrailers(ports.redact(fromHooks), trailers()),
        };
      },
      rules: () => verifier.rules,
      keepPlan: (move) => backlog.whileLanding(task.id, move),
      onLanded: (landed) => {
        this.#commit = landed.commit;
        backlog.recordLanding(task.id);
        ports.evidence.recordLanding(task);
        ports.hooks.recordLanding();
        const { checked, skipped } = verifier.recordLanding();
        if (account.notes.length > 0)
          workspace.journal.record({ type: 'noted', taskId: task.id, notes: account.notes });
        workspace.journal.record(landedEvent(this.task, landed, workspace.paths.plan, checked, workspace.merged.files));
        this.#parts.health.recordLanding({ ...task, account }, landed.commit, skipped);
      },
    };
  }

  #accountOf(lastMessage: string): Account {
    const notes = this.#notes.filter((one) => !this.#earlier.givenNotes?.includes(one));
    return { notes, doubts: this.#current.doubts, said: this.#parts.ports.redact(lastMessage) };
  }

  /** Whether a failed engine did any work: it changed the plan or a file, or it failed exactly as it did last time. */
  async #hasStarted(cause: EngineFailure): Promise<boolean> {
    const { planCopy, workspace } = this.#parts.worker;
    return (
      planCopy.file.read() !== planCopy.given.text ||
      this.#earlier.lastFailure?.summary === unfinishedBy(cause).summary ||
      !this.#isAsBefore(await workspace.unstageWork())
    );
  }

  #isAsBefore(work: Fingerprints): boolean {
    return JSON.stringify(work) === JSON.stringify(this.#earlier.work);
  }

  #proofOf({ files }: Change, { isTested }: TaskChallenge): Proof {
    if (isTested) return 'challenged';
    return this.#task.checks.length > 0 || this.#parts.worker.verifier.hasChecksFor(files) ? 'general' : 'unchecked';
  }

  /** Takes the tick back, and either leaves the work for the next attempt or parks the task. */
  async #recordNotLanded(outcome: Exclude<Outcome, Landed>): Promise<void> {
    const { worker, ports, health } = this.#parts;
    const { backlog } = ports;
    const { workspace, planCopy } = worker;
    const { checkpoint, journal } = workspace;
    const work = await workspace.unstageWork();
    backlog.absorb(planCopy, this.task.id);
    planCopy.write(backlog.plan);
    planCopy.file.setShown(false);
    backlog.sync();

    if (outcome.kind === 'gave-up') return this.#park(outcome.cause, outcome.text);
    if (outcome.kind === 'obstructed') return this.#park('failed', outcome.text);
    if (outcome.kind !== 'failed') {
      checkpoint.setUnderway({ ...this.#earlier, work });
      return journal.record({ type: 'suspended', task: this.task, files: Object.keys(work) });
    }

    const { summary: reason, detail, fault } = outcome;
    const attempts = this.#earlier.attempts + 1;
    const idleAttempts = this.#isAsBefore(work) ? this.#earlier.idleAttempts + 1 : 0;
    const lastFailure = failure(ports.redact(reason), ports.redact(detail), fault);
    const conflicts = (this.#earlier.conflicts ?? 0) + 1;
    const isFree = (isNewConflict(outcome) && conflicts <= MOST_FREE_CONFLICTS) || undefined;
    journal.record({ type: 'rejected', task: this.task, attempt: attempts, of: MOST_ATTEMPTS, reason, fault, isFree });
    this.#earlier = { ...this.#earlier, subject: this.#subject };

    if (isFree) checkpoint.setUnderway({ ...this.#earlier, conflicts, lastFailure, work });
    else if (fault === 'check' && (await health.suspectUsersCommits(workspace))) {
      checkpoint.setUnderway({ ...this.#earlier, lastFailure, work });
      note(journal, `You have committed since the checks last passed, so that does not count against ${this.task.id}.`);
    } else if (idleAttempts >= MOST_IDLE_ATTEMPTS) {
      await this.#park('failed', `${counted(idleAttempts, 'attempt')} in a row changed nothing: ${reason}`);
    } else if (attempts >= MOST_ATTEMPTS) {
      await this.#park('failed', `${counted(attempts, 'attempt')} failed: ${reason}`);
    } else {
      const rejections = withRejection(this.#earlier, lastFailure, ports.redact(this.#said));
      checkpoint.setUnderway({ ...this.#earlier, attempts, idleAttempts, lastFailure, rejections, work });
    }
  }

  async #park(cause: ParkCause, reason: string): Promise<void> {
    const { worker, ports, health } = this.#parts;
    const { id } = this.task;
    ports.backlog.groups.release(id);
    if (canSplit(ports.backlog.plan, idsOf(this.#task)))
      return splitGroup(this.#task, { reason, blamed: this.#blamed }, worker.workspace, ports);
    // An agent that gave up has written its own reason in the plan.
    const ref = await parkWork(id, worker.workspace, ports, cause === 'failed' ? reason : undefined);
    const holdsUp = heldUpBy(ports.backlog.plan, id);
    worker.workspace.journal.record({ type: 'parked', task: this.task, cause, reason, ref, holdsUp });
    if (cause === 'failed') health.parkedInARow++;
  }
}

/** Moves a parked task's work to a ref, and says in the plan where that is. Pass `reason` unless the agent has written one. */
export async function parkWork(
  id: string,
  workspace: Checkout,
  { backlog, records }: BuildPorts,
  reason?: string,
): Promise<string | null> {
  const setAside = workspace.checkpoint.data.underway?.setAside;
  const ref =
    (await workspace.moveWorkToRef(`parked/${id}`)) ??
    (setAside ? await workspace.keepAs(`parked/${id}`, setAside) : null);
  if (reason !== undefined) backlog.annotate(id, 'blocked', reason);
  if (ref) backlog.annotate(id, 'note', `Unverified work on this task is kept at \`${ref}\`.`);
  await records.commitPlan(`${PARK_SUBJECT} ${id}`);
  workspace.checkpoint.setUnderway(null);
  return ref;
}

function unfinishedBy({ message }: EngineFailure): Failure {
  return failure(`the engine did not finish: ${gist(message, 200)}`, '', 'engine');
}

function leftOpen(ids: readonly string[]): Failure {
  return failure(
    `the agent left ${listed(ids, 20)} open`,
    'The tasks land together, so nothing was checked and the ticks were taken back. Finish the rest, and tick every box.',
    'no-claim',
  );
}

function withoutClaim({ text, denied }: AgentResult): Failure {
  const refused = denied.length > 0 ? `; it was refused ${gist(listed(denied, 3), 160)}` : '';
  const said = text.trim() ? `; it said: ${gist(text, 240)}` : '';
  return failure(
    `the agent made no claim${refused}${said}`,
    paragraphs(
      'The attempt ended with no tick, blocked: or question: on the task, so nothing was checked.',
      text.length > 240 && `Its last message:\n${clip(text, 2000)}`,
    ),
    'no-claim',
  );
}
