import { clip } from '../../formats/text.ts';
import { counted, gist, listed, paragraphs } from '../../formats/wording.ts';
import type { AgentRequest, AgentResult, EngineFailure } from '../../kernel/agent.ts';
import { type Fingerprints, type Underway, untried } from '../../kernel/checkpoint.ts';
import { note, type ParkCause, type TaskRef } from '../../kernel/events.ts';
import {
  type Change,
  type Failure,
  failure,
  type Gate,
  type Landed,
  type Outcome,
  type Step,
} from '../../kernel/ports.ts';
import { heldUpBy } from '../../plan/order.ts';
import type { NamedTask } from '../../plan/parse.ts';
import { type Proof, trailersFor } from '../../plan/trailers.ts';
import type { BuildPorts, Staged, Station } from './ports.ts';
import { keepParkedWork, takeUp } from './saved-work.ts';
import { commitSubject } from './subject.ts';
import { MEND_TITLE, type Upkeep } from './upkeep.ts';

const MOST_ATTEMPTS = 3;
const MOST_IDLE_ATTEMPTS = 2;

interface AttemptSetting {
  station: Station;
  ports: BuildPorts;
  upkeep: Upkeep;
  signal: AbortSignal;
}

/** One try at one task: brief, claim, verify, and then land, try again or park. */
export class Attempt implements Step {
  readonly kind = 'step';
  readonly gates: readonly Gate[];
  readonly task: TaskRef;
  readonly #task: NamedTask;
  readonly #setting: AttemptSetting;
  #earlier: Underway;

  constructor(task: NamedTask, setting: AttemptSetting) {
    const { station, upkeep } = setting;
    const isMend = task.title === MEND_TITLE;
    const { underway } = station.checkpoint.data;
    this.task = { id: task.id, title: task.title };
    this.#task = task;
    this.#setting = setting;
    this.#earlier = underway?.taskId === task.id ? underway : untried(task.id, isMend ? upkeep.red : null);
    const checks: Gate = (change, signal) =>
      station.verifier.verify(
        change,
        { checks: task.checks, skipNone: isMend },
        change.outdated ? AbortSignal.any([signal, change.outdated]) : signal,
      );
    this.gates = [...station.firstGates, checks, station.reviewer.gateFor(task)];
  }

  async begin(): Promise<AgentRequest> {
    const { station, ports } = this.#setting;
    const { backlog } = ports;
    const { checkpoint, workspace, journal } = station;
    const { id } = this.#task;
    backlog.admit(this.#task);
    const build = { taskId: id, base: workspace.base, branch: workspace.branch };
    checkpoint.data.inFlight = { runId: ports.runId, plan: backlog.plan.text, build };
    checkpoint.data.underway = this.#earlier;
    checkpoint.save();
    this.#earlier = await takeUp(station, ports.checkpoint, this.#earlier);
    journal.record({
      type: 'attempt-started',
      task: this.task,
      attempt: this.#earlier.attempts + 1,
      of: MOST_ATTEMPTS,
      mending: this.#earlier.lastFailure?.fault,
    });
    await this.#tryOwnCheck();
    if (station.planCopy !== backlog.real) station.planCopy.give(backlog.plan);
    else backlog.sync();
    // Other workers' notes may have moved the task to another line by now.
    const task = backlog.plan.tasks.find((one) => one.id === id) ?? this.#task;
    return { ...station.request({ ...task, id }, this.#earlier), hasStarted: (cause) => this.#hasStarted(cause) };
  }

  async collect(result: AgentResult): Promise<Change | Outcome> {
    const { station, ports } = this.#setting;
    const { backlog } = ports;
    const { workspace, planCopy, route } = station;
    const { id, title } = this.#task;
    const cannotLand = await workspace.reclaim();
    const claim = backlog.absorb(planCopy, id);
    const withdrawClaim = () => planCopy.give(backlog.plan);
    if (claim.kind === 'done' && !cannotLand && !result.failure) {
      const staged = await route.join(id, (ahead) => {
        backlog.writeTick(planCopy, id, ahead);
        return workspace.stage();
      });
      if ('tree' in staged)
        return {
          kind: 'change',
          taskId: id,
          subject: commitSubject(ports.redact(result.text), title),
          trailers: trailersFor(id, this.#task.specs, this.#proofOf(staged)),
          ...staged,
        };
      withdrawClaim();
      return staged;
    }
    withdrawClaim();
    if (claim.kind === 'blocked' || claim.kind === 'question')
      return { kind: 'gave-up', cause: claim.kind, text: claim.text };
    if (result.failure) return unfinishedBy(result.failure);
    return cannotLand ?? withoutClaim(result);
  }

  async settle(outcome: Outcome): Promise<void> {
    const { station, ports, signal } = this.#setting;
    const { checkpoint, route } = station;
    if (outcome.kind !== 'landed') {
      await route.leave(false);
      await this.#takeBack(outcome);
      checkpoint.data.inFlight = null;
      return checkpoint.save();
    }
    this.#land(outcome);
    await route.leave(true);
    checkpoint.data.inFlight = null;
    checkpoint.saveSoon();
    await ports.commitAcceptedFailures();
    await ports.commitLessons();
    await ports.publisher?.publish(outcome.commit, signal);
  }

  /** The same work done again leaves no trace, so a failure that followed work last time is taken to have done so now. */
  async #hasStarted(cause: EngineFailure): Promise<boolean> {
    const { planCopy, workspace } = this.#setting.station;
    return (
      planCopy.file.read() !== planCopy.given.text ||
      this.#earlier.lastFailure?.summary === unfinishedBy(cause).summary ||
      !this.#isAsBefore(await workspace.setAside())
    );
  }

  #isAsBefore(work: Fingerprints): boolean {
    return JSON.stringify(work) === JSON.stringify(this.#earlier.work);
  }

  /** A check proves something only if it failed before the work. */
  async #tryOwnCheck(): Promise<void> {
    const { station, signal } = this.#setting;
    const earlier = this.#earlier;
    if (this.#task.checks.length === 0 || earlier.failedBefore !== undefined || Object.keys(earlier.work).length > 0)
      return;
    const failed = await station.workspace.inspect((tree) => station.verifier.failsBefore(tree, this.#task, signal));
    if (signal.aborted) return;
    earlier.failedBefore = failed;
    station.checkpoint.save();
    station.journal.record({ type: 'tried-before', taskId: this.task.id, failed });
  }

  #proofOf({ files }: Staged): Proof {
    const { failedBefore } = this.#earlier;
    if (this.#task.checks.length === 0)
      return this.#setting.station.verifier.hasChecksFor(files) ? 'general' : 'unchecked';
    return failedBefore === undefined ? 'general' : failedBefore ? 'own-check' : 'passed-before';
  }

  #land({ commit, added, removed }: Landed): void {
    const { station, ports, upkeep } = this.#setting;
    const { checked, skipped } = station.verifier.landed();
    station.journal.record({ type: 'landed', task: this.task, commit, added, removed, checked });
    ports.backlog.landed(this.#task.id);
    station.checkpoint.data.underway = null;
    upkeep.landed(this.#task, commit, skipped);
  }

  async #takeBack(outcome: Exclude<Outcome, Landed>): Promise<void> {
    const { station, ports } = this.#setting;
    const { backlog } = ports;
    const { checkpoint, journal, workspace, planCopy } = station;
    const work = await workspace.setAside();
    backlog.absorb(planCopy, this.#task.id);
    planCopy.give(backlog.plan);
    backlog.sync();
    if (outcome.kind === 'gave-up') return this.#park(outcome.cause, outcome.text);
    if (outcome.kind === 'obstructed') return this.#park('failed', outcome.text);
    if (outcome.kind !== 'failed') {
      checkpoint.data.underway = { ...this.#earlier, work };
      return journal.record({ type: 'suspended', task: this.task, files: Object.keys(work) });
    }

    const attempts = this.#earlier.attempts + 1;
    const idleAttempts = this.#isAsBefore(work) ? this.#earlier.idleAttempts + 1 : 0;
    const lastFailure = failure(ports.redact(outcome.summary), ports.redact(outcome.detail), outcome.fault);
    checkpoint.data.underway = { ...this.#earlier, attempts, idleAttempts, lastFailure, work };
    const { summary: reason, fault } = outcome;
    journal.record({ type: 'rejected', task: this.task, attempt: attempts, of: MOST_ATTEMPTS, reason, fault });
    if (fault === 'check' && (await this.#setting.upkeep.doubtBranch(workspace))) {
      checkpoint.data.underway = { ...this.#earlier, lastFailure, work };
      note(journal, `You have committed since the checks last passed, so that does not count against ${this.task.id}.`);
    } else if (idleAttempts >= MOST_IDLE_ATTEMPTS) {
      await this.#park('failed', `${counted(idleAttempts, 'attempt')} in a row changed nothing: ${reason}`);
    } else if (attempts >= MOST_ATTEMPTS) {
      await this.#park('failed', `${counted(attempts, 'attempt')} failed: ${reason}`);
    }
  }

  async #park(cause: ParkCause, reason: string): Promise<void> {
    const { station, ports, upkeep } = this.#setting;
    const { id } = this.#task;
    // An agent that gave up has written its own reason.
    const ref = await keepParkedWork(id, station, ports, cause === 'failed' ? reason : undefined);
    const holdsUp = heldUpBy(ports.backlog.plan, id);
    station.journal.record({ type: 'parked', task: this.task, cause, reason, ref, holdsUp });
    if (cause === 'failed') upkeep.parkedInARow++;
  }
}

function unfinishedBy({ message }: EngineFailure): Failure {
  return failure(`the engine did not finish: ${gist(message, 200)}`, '', 'engine');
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
