// A build's exams, and the last run of all scenarios and finished tasks' checks. What fails in either becomes a task.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readExam } from '../../config/exams.ts';
import { specsOfPlan } from '../../config/specs.ts';
import { messageOf, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { listed, paragraphs } from '../../formats/wording.ts';
import { EvidenceStore } from '../../journal/evidence.ts';
import { note, warn } from '../../kernel/events.ts';
import type { Meter } from '../../kernel/meter.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import type { Stop } from '../../kernel/stop.ts';
import { UsersBranch } from '../../landing/branch.ts';
import { withdrawScenario } from '../../plan/exam.ts';
import type { NamedTask, Plan, Task } from '../../plan/parse.ts';
import type { Run } from '../../run/run.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { type DueExam, dueExam } from '../exam/due.ts';
import { withCriteria } from '../exam/ending.ts';
import { type ExaminerSetup, Exams, traceIn } from '../exam/exams.ts';
import { finishedChecks } from '../exam/finished-checks.ts';
import { examinedSpecOf, type Failing, repairsFor } from '../exam/repairs.ts';
import type { CriterionTrace, SpecTrace } from '../report/model.ts';
import { findSpecs } from '../report/trace.ts';
import type { Backlog } from './backlog.ts';
import type { Worker } from './ports.ts';
import type { Records } from './records.ts';

const MOST_ROUNDS = 2;
/** Each may cost three calls. What is left over is reported as failing. */
const MOST_REPAIRS_AT_ONCE = 10;

interface EvidenceParts {
  run: Run;
  checkout: Checkout;
  backlog: Backlog;
  records: Records;
  meter: Meter;
  /** `null` where the exam is turned off. */
  examiner: ExaminerSetup | null;
  /** `null` where the work is done in the checkout. */
  usersBranch: UsersBranch | null;
}

/** Whether a build with no open task may still have something to examine or to run again. */
export function mayHaveEvidence({ setup, landed }: Checkout, { tasks }: Plan): boolean {
  const { exam } = setup.settings;
  const hasAny = ({ id, checks, specs }: Task) =>
    id !== null && landed.has(id) && (checks.length > 0 || (exam && specs.length > 0));
  return tasks.some(hasAny) || (exam && existsSync(join(setup.root, LAYOUT.exams)));
}

/** A build examines the criteria whose tasks are all done, and does not ask twice what an examiner left unanswered. */
export function dueInBuild({ setup }: Checkout, trace: SpecTrace): DueExam | null {
  const hasLanded = trace.criteria.some(({ evidence }) => evidence.some(({ state }) => state === 'landed'));
  const isBuilt = (criterion: CriterionTrace) => hasLanded && criterion.evidence.length > 0 && !isPlanned(criterion);
  const due = dueExam(setup.root, trace, isBuilt);
  return due?.key === new EvidenceStore(setup).notesOn(trace.path).unanswered ? null : due;
}

function isPlanned({ evidence }: CriterionTrace): boolean {
  return evidence.some(({ state }) => state === 'open' || state === 'parked');
}

export class BuildEvidence {
  readonly #parts: EvidenceParts;
  readonly #branch: UsersBranch;
  readonly #exams: Exams;
  readonly #specs: ReadonlySet<string>;
  /** The specs that may be due, once no open task cites them. */
  readonly #toConsider: Set<string>;
  readonly #beingExamined = new Set<string>();
  /** What has been asked of an examiner in this run, with or without success. */
  readonly #asked = new Set<string>();
  #rounds = 0;
  #brokenChecks: Failing[] = [];
  #canExamine: boolean;

  constructor(parts: EvidenceParts) {
    const { run, checkout, meter, examiner } = parts;
    this.#parts = parts;
    this.#branch = parts.usersBranch ?? new UsersBranch(checkout);
    this.#exams = new Exams({ run, branch: this.#branch, meter, examiner });
    this.#specs = new Set(specsOfPlan(run.setup.root, parts.backlog.plan));
    this.#toConsider = new Set(this.#specsInScope());
    this.#canExamine = examiner !== null;
  }

  recordLanding(task: NamedTask): void {
    for (const spec of this.#citedBy(task)) this.#toConsider.add(spec);
  }

  /** A spec whose last open task has landed. The caller passes it to `examine`. */
  takeSpec(): string | null {
    if (!this.#canExamine || this.#toConsider.size === 0) return null;
    const [spec] = this.#candidates();
    if (spec === undefined) return null;
    this.#toConsider.delete(spec);
    this.#beingExamined.add(spec);
    return spec;
  }

  /** Has the spec examined if that is due. Returns the exam's commit, or what ends the run. */
  async examine(spec: string, worker: Worker, signal: AbortSignal): Promise<{ commit?: string; stop?: Stop }> {
    const { run, checkout, usersBranch, meter } = this.#parts;
    try {
      const due = await this.#dueFor(spec);
      if (!due || this.#asked.has(due.key)) return {};
      const stopped = await run.control.beforeWork(signal, meter);
      if (stopped) return { stop: stopped };
      const place = signal.aborted ? null : await this.#placeOf(worker);
      if (!place) return {};
      this.#asked.add(due.key);
      const result = await this.#exams.write(due, place, signal);
      if (result?.kind === 'stop') return { stop: result };
      if (result && !usersBranch) {
        const paths = result.files.map(({ path }) => path);
        checkout.setBase(result.commit);
        checkout.userFiles.trust(...paths);
      }
      await this.#addRepairs(await this.#failingScenarios(await this.#trace([spec]), worker, signal));
      return { commit: result?.commit };
    } finally {
      this.#beingExamined.delete(spec);
    }
  }

  /** Runs every scenario and finished task's check on the tip. Call it when no worker is busy. */
  async runAllAgain(worker: Worker, signal: AbortSignal): Promise<void> {
    const { backlog, usersBranch } = this.#parts;
    if (usersBranch?.isAvailable) await usersBranch.rereadTip();
    const examined = this.#canExamine ? [...this.#specs].filter((spec) => readExam(this.#root, spec)) : [];
    const scenarios = await this.#failingScenarios(await this.#trace(examined), worker, signal);
    this.#brokenChecks = await this.#failingChecks(worker, signal);
    if (signal.aborted || this.#rounds === MOST_ROUNDS) return;
    const chosen = new Set(backlog.inScope(backlog.plan.tasks).map(({ id }) => id));
    const inScope = new Set<string | null>(this.#specsInScope());
    const failing = [
      ...scenarios.filter(({ spec }) => inScope.has(spec)),
      ...this.#brokenChecks.filter(({ names }) => names.some((id) => chosen.has(id))),
    ];
    if (await this.#addRepairs(failing)) this.#rounds++;
  }

  /** Why a repair's checks fail now. If another task has removed the cause, the repair is dropped and this is `null`. */
  async failureOf(task: NamedTask, worker: Worker, signal: AbortSignal): Promise<Failure | null> {
    const { backlog, records, run } = this.#parts;
    const spec = examinedSpecOf(task);
    const failing = spec
      ? await this.#failingScenarios(await this.#trace([spec]), worker, signal, task.checks)
      : await this.#failingChecks(worker, signal, task.checks);
    if (failing.length > 0 || signal.aborted || (spec && !this.#canExamine)) {
      const outputs = failing.map(({ command, output }) => `$ ${command}\n${output}`);
      return failure('Its check fails on the last commit.', paragraphs(...outputs), 'check');
    }
    backlog.remove(task.id);
    await records.commitPlan(`chore: drop ${task.id}, as its check passes`);
    note(run, `${task.id} is no longer needed, as its check passes now.`);
    return null;
  }

  /** Takes back scenarios, or checks of finished tasks, that the reviewer has judged to be wrong. */
  async withdraw(task: NamedTask, commands: readonly string[], reason: string): Promise<void> {
    const { backlog, records, run } = this.#parts;
    const spec = examinedSpecOf(task);
    const exam = spec === null ? null : readExam(this.#root, spec);
    if (exam) {
      const file = join(this.#root, exam.file);
      const why = run.setup.redact(reason);
      const ids = exam.items.map(({ criterion }) => criterion);
      writeWhole(
        file,
        commands.reduce((text, command) => withdrawScenario(text, command, why, ids), readIfPresent(file) ?? ''),
      );
      await records.commitExam(exam.file, `test: withdraw what ${task.id} disputed`);
    }
    const holders = spec === null ? backlog.plan.tasks.filter(({ state }) => state === 'done') : [];
    for (const { id } of [task, ...holders]) if (id !== null) backlog.removeChecks(id, commands);
    if (task.checks.every((command) => commands.includes(command))) backlog.remove(task.id);
    await records.commitPlan(`chore: withdraw the check of ${task.id}`);
  }

  /** The run's ending, with the criteria that it has not shown to be met. */
  async conclude(ending: Stop): Promise<Stop> {
    return withCriteria(ending, await this.#trace([...this.#specs]), this.#brokenChecks);
  }

  get #root(): string {
    return this.#branch.checkout.setup.root;
  }

  #candidates(): string[] {
    const open = this.#parts.backlog.plan.tasks.filter(({ state }) => state === 'open');
    const cited = new Set(open.flatMap((task) => this.#citedBy(task)));
    return [...this.#toConsider].filter((one) => !cited.has(one) && !this.#beingExamined.has(one));
  }

  /** A trace reads the whole history, so this one also rules out all other candidates that are not due. */
  async #dueFor(spec: string): Promise<DueExam | null> {
    const traces = await this.#trace([spec, ...this.#candidates()]);
    const due = new Map(traces.map((trace) => [trace.path, dueInBuild(this.#branch.checkout, trace)]));
    for (const [other, exam] of due) if (!exam && other !== spec) this.#toConsider.delete(other);
    return due.get(spec) ?? null;
  }

  #citedBy({ specs }: Task): string[] {
    return specs.flatMap(({ path }) => findSpecs(path, this.#specs));
  }

  #specsInScope(): string[] {
    const { backlog } = this.#parts;
    if (!backlog.isNarrowed) return [...this.#specs];
    return backlog.inScope(backlog.plan.tasks).flatMap((task) => this.#citedBy(task));
  }

  async #trace(specs: readonly string[]): Promise<SpecTrace[]> {
    const present = specs.filter((spec) => existsSync(join(this.#root, spec)));
    return present.length === 0 ? [] : traceIn(this.#branch.checkout, this.#parts.backlog.plan, present);
  }

  /** A project that is built in place may not run in a worktree, and then has no exam. */
  async #placeOf(worker: Worker) {
    const { run, usersBranch } = this.#parts;
    if (!usersBranch) await this.#branch.rereadTip();
    try {
      return await worker.examPlace(this.#branch.tip);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.#canExamine = false;
      warn(run, `No spec is examined in this run, as an exam needs a clean checkout. ${messageOf(error)}`);
      return null;
    }
  }

  /** A criterion that an unfinished task is to build needs no repair. */
  async #failingScenarios(traces: readonly SpecTrace[], worker: Worker, signal: AbortSignal, only?: readonly string[]) {
    const place = traces.length > 0 && this.#canExamine ? await this.#placeOf(worker) : null;
    const failing: Failing[] = [];
    for (const trace of traces) {
      if (!place || signal.aborted) break;
      const planned = trace.criteria.filter(isPlanned).map(({ id }) => id);
      const isPlannedFor = ({ names }: Failing) => planned.includes(null) || names.some((id) => planned.includes(id));
      const found = await this.#exams.runScenarios(trace, place.worktree, { only }, signal);
      failing.push(...found.filter((one) => only || !isPlannedFor(one)));
    }
    return failing;
  }

  async #failingChecks(worker: Worker, signal: AbortSignal, only?: readonly string[]): Promise<Failing[]> {
    const { backlog, usersBranch } = this.#parts;
    const checks = finishedChecks(backlog.plan, backlog.ids.isLanded, worker.verifier).filter(
      ({ command }) => only?.includes(command) ?? true,
    );
    if (checks.length > 0 && !usersBranch) await this.#branch.rereadTip();
    const placeAt = async () => {
      await worker.catchUp();
      return worker;
    };
    return this.#exams.runChecks(checks, placeAt, {}, signal);
  }

  /** Returns whether it added any. */
  async #addRepairs(failing: readonly Failing[]): Promise<boolean> {
    const { backlog, records, run } = this.#parts;
    const unfinished = backlog.plan.tasks.filter(({ state }) => state !== 'done');
    const hasTask = ({ command, spec }: Failing) =>
      unfinished.some((task) => task.checks.includes(command) && examinedSpecOf(task) === spec);
    const repairs = repairsFor(failing.filter((one) => !hasTask(one))).slice(0, MOST_REPAIRS_AT_ONCE);
    if (repairs.length === 0) return false;
    backlog.sync();
    const ids = repairs.map((task) => backlog.add(task, 'last'));
    await records.commitPlan(`chore: add ${listed(ids)} for what fails`);
    note(run, `Added ${listed(ids)} to fix what fails.`);
    return true;
  }
}
