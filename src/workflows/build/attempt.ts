import { clip } from '../../documents/text.ts';
import { counted, gist, listed, paragraphs } from '../../documents/wording.ts';
import type { AgentRequest, AgentResult } from '../../kernel/agent.ts';
import type { Underway } from '../../kernel/checkpoint.ts';
import type { ParkCause } from '../../kernel/events.ts';
import {
  type Change,
  type Failure,
  failure,
  type Gate,
  type Landed,
  type Outcome,
  type Step,
} from '../../kernel/ports.ts';
import type { Backlog } from './backlog.ts';
import type { BuildPorts, NamedTask } from './ports.ts';
import { commitSubject } from './subject.ts';

const MOST_ATTEMPTS = 3;
const MOST_IDLE_ATTEMPTS = 2;

export interface AttemptOptions {
  /** Run every check, whatever its `paths`. */
  skipNone: boolean;
  /** A failure that is known before the first attempt. */
  knownFailure: Failure | null;
  signal: AbortSignal;
  onEnd(end: 'landed' | ParkCause): void;
}

/** One try at one task: brief, claim, verify, and then land, try again or park. */
export class Attempt implements Step {
  readonly kind = 'step';
  readonly gates: readonly Gate[];
  readonly #task: NamedTask;
  readonly #backlog: Backlog;
  readonly #ports: BuildPorts;
  readonly #options: AttemptOptions;
  readonly #earlier: Underway;
  #adoptTick = () => {};

  constructor(task: NamedTask, backlog: Backlog, ports: BuildPorts, options: AttemptOptions) {
    this.#task = task;
    this.#backlog = backlog;
    this.#ports = ports;
    this.#options = options;
    const { underway } = ports.checkpoint.data;
    this.#earlier =
      underway?.taskId === task.id
        ? underway
        : { taskId: task.id, attempts: 0, idleAttempts: 0, lastFailure: options.knownFailure, work: {} };
    this.gates = [
      ports.leakGate,
      (change, signal) =>
        ports.verification.verify(change, { checks: task.checks, skipNone: options.skipNone }, signal),
      ports.reviewer.gateFor(task),
    ];
  }

  async begin(): Promise<AgentRequest> {
    const { checkpoint, workspace, journal, runId } = this.#ports;
    const request = this.#ports.request(this.#task, this.#earlier);
    const build = { taskId: this.#task.id, base: workspace.base, branch: workspace.branch };
    this.#backlog.admit(this.#task);
    checkpoint.data.inFlight = { runId, plan: this.#backlog.plan.text, build };
    checkpoint.data.underway = this.#earlier;
    checkpoint.save();
    journal.record({
      type: 'attempt-started',
      task: this.#ref,
      attempt: this.#earlier.attempts + 1,
      of: MOST_ATTEMPTS,
    });
    return request;
  }

  async collect(result: AgentResult): Promise<Change | Outcome> {
    const { workspace, redact } = this.#ports;
    const { id, title } = this.#task;
    const cannotLand = await workspace.reclaim();
    const claim = this.#backlog.absorb(id);
    if (claim.kind === 'done' && !cannotLand && !result.failure) {
      this.#adoptTick = this.#backlog.writeTick(id);
      const subject = commitSubject(redact(result.text), title);
      return { kind: 'change', taskId: id, subject, ...(await workspace.stage()) };
    }
    this.#backlog.write();
    if (claim.kind === 'blocked' || claim.kind === 'question')
      return { kind: 'gave-up', cause: claim.kind, text: claim.text };
    if (result.failure) return failure(`the engine did not finish: ${gist(result.failure.message, 200)}`);
    return cannotLand ?? withoutClaim(result);
  }

  async settle(outcome: Outcome): Promise<void> {
    const { checkpoint } = this.#ports;
    if (outcome.kind === 'landed') this.#land(outcome);
    else await this.#takeBack(outcome);
    checkpoint.data.inFlight = null;
    checkpoint.save();
    if (outcome.kind === 'landed') await this.#ports.afterGreen('landing', this.#options.signal);
  }

  get #ref() {
    return { id: this.#task.id, title: this.#task.title };
  }

  #land({ commit, added, removed }: Landed): void {
    const { checkpoint, journal, verification } = this.#ports;
    journal.record({ type: 'landed', task: this.#ref, commit, added, removed, checked: verification.landed() });
    this.#adoptTick();
    checkpoint.data.underway = null;
    this.#options.onEnd('landed');
  }

  async #takeBack(outcome: Exclude<Outcome, Landed>): Promise<void> {
    const { checkpoint, journal, workspace, redact } = this.#ports;
    const work = await workspace.setAside();
    this.#backlog.absorb(this.#task.id);
    this.#backlog.write();
    if (outcome.kind === 'gave-up') return this.#park(outcome.cause, outcome.text);
    if (outcome.kind !== 'failed') {
      checkpoint.data.underway = { ...this.#earlier, work };
      return journal.record({ type: 'suspended', task: this.#ref, files: Object.keys(work) });
    }

    const attempts = this.#earlier.attempts + 1;
    const changedNothing = JSON.stringify(work) === JSON.stringify(this.#earlier.work);
    const idleAttempts = changedNothing ? this.#earlier.idleAttempts + 1 : 0;
    const lastFailure = failure(redact(outcome.summary), redact(outcome.detail));
    checkpoint.data.underway = { taskId: this.#task.id, attempts, idleAttempts, lastFailure, work };
    journal.record({
      type: 'rejected',
      task: this.#ref,
      attempt: attempts,
      of: MOST_ATTEMPTS,
      reason: outcome.summary,
    });
    if (idleAttempts >= MOST_IDLE_ATTEMPTS) {
      await this.#park('failed', `${counted(idleAttempts, 'attempt')} in a row changed nothing: ${outcome.summary}`);
    } else if (attempts >= MOST_ATTEMPTS) {
      await this.#park('failed', `${counted(attempts, 'attempt')} failed: ${outcome.summary}`);
    }
  }

  async #park(cause: ParkCause, reason: string): Promise<void> {
    const { checkpoint, journal, workspace } = this.#ports;
    const { id } = this.#task;
    const ref = await workspace.discard(`parked/${id}`);
    if (cause === 'failed') this.#backlog.annotate(id, 'blocked', reason);
    if (ref) this.#backlog.annotate(id, 'note', `Unverified work on this task is kept at \`${ref}\`.`);
    await workspace.commitPlan(`chore: park ${id}`);
    checkpoint.data.underway = null;
    journal.record({ type: 'parked', task: this.#ref, cause, reason, ref, holdsUp: this.#backlog.heldUpBy(id) });
    this.#options.onEnd(cause);
  }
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
  );
}
