import { tamperingIn } from '../../checks/tamper/index.ts';
import type { Verifier } from '../../checks/verifier.ts';
import { specReader } from '../../config/specs.ts';
import { messageOf, UserError } from '../../errors.ts';
import { isLockfile, isManifest } from '../../formats/manifests.ts';
import type { EnginePool } from '../../kernel/engine-pool.ts';
import { warn } from '../../kernel/events.ts';
import type { Agent } from '../../kernel/ports.ts';
import { runTogether } from '../../kernel/run-together.ts';
import type { Stop } from '../../kernel/stop.ts';
import type { UsersBranch } from '../../landing/branch.ts';
import { agentOf } from '../../run/agents/agent.ts';
import { atHighestEffort, type ResolvedEngine } from '../../run/agents/engines.ts';
import type { Run } from '../../run/run.ts';
import type { Environment } from '../../system/command.ts';
import { watchAgent } from '../../workspace/agent-guard.ts';
import type { Checkout } from '../../workspace/checkout.ts';
import { refuseIfOnlyWorktreeFails } from '../../workspace/compare-with-checkout.ts';
import { setUpCheckout } from '../../workspace/set-up/in-checkout.ts';
import { installDependencies } from '../../workspace/set-up/install.ts';
import { openWorktree } from '../../workspace/worktree.ts';
import { withScenarioSurroundings } from '../exam/as-check.ts';
import type { ExamPlace } from '../exam/exams.ts';
import { examinedSpecOf } from '../exam/repairs.ts';
import { type Backlog, PlanCopy } from './backlog.ts';
import type { HookHealth } from './hook-health.ts';
import type { BuildJob } from './job.ts';
import type { Worker } from './ports.ts';
import { Reviewer } from './reviewer.ts';
import type { Scheduler } from './scheduler.ts';

interface WorkersParts {
  run: Run;
  checkout: Checkout;
  job: BuildJob;
  backlog: Backlog;
  scheduler: Scheduler;
  hooks: HookHealth;
  /** `null` where the one worker builds in the user's checkout. */
  usersBranch: UsersBranch | null;
}

/** Opens a build's workers, and runs the kernel's loop for each. They share the engines, so a limit holds them all. */
export class Workers {
  readonly #parts: WorkersParts;
  readonly #builders: EnginePool;
  readonly #reviewers: EnginePool;
  readonly #workers: Worker[] = [];
  #worktreesOpened = 0;
  #examPlace: ExamPlace | null = null;

  constructor(parts: WorkersParts) {
    const { run, job } = parts;
    const agentFor = (engine: ResolvedEngine) => this.#agentFor(engine);
    this.#parts = parts;
    this.#builders = run.createPool(job.engines, job.meter, agentFor);
    this.#reviewers = job.reviewer ? run.createPool([job.reviewer], job.meter, agentFor) : this.#builders;
  }

  /** Builds until nothing is left to do. More worktrees are opened as the plan has work for them. */
  async run(): Promise<Stop> {
    const { run, checkout, job, backlog, hooks, usersBranch } = this.#parts;
    if (!usersBranch && backlog.open().length > 0 && !checkout.checkpoint.hasPartialWork)
      await hooks.preflight(checkout, backlog.open());
    // With no task to build, no worktree is set up.
    if (!usersBranch || job.worktrees === 0)
      return this.#loop(this.#addWorker(checkout, job.verifier), run.setup.signal);

    const first = await this.#openWorktree(usersBranch);
    if (backlog.open().length > 0 || job.examiner) await hooks.preflight(first.workspace, backlog.open());
    const others = Array.from(
      { length: job.worktrees - 1 },
      () => (signal: AbortSignal) => this.#joinWhenNeeded(usersBranch, signal),
    );
    return runTogether([(signal) => this.#loopAndRetire(first, signal), ...others], run.setup.signal);
  }

  /** After this, the next run has nothing to recover from the worktrees. */
  close(): void {
    const { checkout } = this.#parts;
    checkout.checkpoint.setWorkers([]);
    for (const { workspace } of this.#workers) if (workspace !== checkout) workspace.userFiles.close();
    this.#examPlace?.worktree.userFiles.close();
  }

  #loop(worker: Worker, signal: AbortSignal): Promise<Stop> {
    const { run, scheduler } = this.#parts;
    return run.loop(scheduler.workflowFor(worker), this.#builders, worker.workspace.worker, signal);
  }

  #loopAndRetire(worker: Worker, signal: AbortSignal): Promise<Stop> {
    return this.#loop(worker, signal).finally(() => {
      this.#parts.job.meter.workers--;
      return this.#parts.scheduler.retire(worker);
    });
  }

  async #joinWhenNeeded(branch: UsersBranch, signal: AbortSignal): Promise<Stop | null> {
    const { run, job, scheduler } = this.#parts;
    if (!(await scheduler.needsAnotherWorker())) return null;
    // It is counted before its worktree is ready, so that a call made meanwhile leaves it a share of the budget.
    job.meter.workers++;
    const worker = await this.#openWorktree(branch).catch((error) => {
      job.meter.workers--;
      warn(run, `Going on without another worker. ${messageOf(error)}`);
    });
    return worker ? this.#loopAndRetire(worker, signal) : null;
  }

  async #openWorktree(branch: UsersBranch): Promise<Worker> {
    const { checkout, job, backlog } = this.#parts;
    const worktree = await openWorktree(checkout, ++this.#worktreesOpened, branch.tip);
    const hasAgentsCode = () => branch.tip !== checkout.base;
    const verifier = job.verifier.inWorktree(worktree, hasAgentsCode);
    return this.#addWorker(worktree, verifier, {
      planCopy: new PlanCopy(worktree.planFile(), backlog.plan),

      examPlace: async () => ({ worktree, verifier }),
      async catchUp() {
        const conflicts = await worktree.moveTo(branch.tip, 'mark');
        // No package manager can read conflict markers. Set-up runs before the checks, once the agent has removed them.
        if (!conflicts.some((path) => isManifest(path) || isLockfile(path)))
          await installDependencies(worktree, worktree.checkpoint.hasPartialWork ? null : 'HEAD');
        return conflicts;
      },
      checkBaseline: async (signal) => {
        const red = await worktree.inspect((tree) => verifier.baseline(tree, signal));
        if (red && !hasAgentsCode()) await refuseIfOnlyWorktreeFails(checkout, worktree, verifier.failing, red, signal);
        return red;
      },
    });
  }

  /** For a build in place. Scenarios would fail in a worktree whose checks do, through no fault of the product's. */
  async #openExamPlace(commit: string): Promise<ExamPlace> {
    const { checkout, job, run } = this.#parts;
    const worktree = await openWorktree(checkout, 1, commit);
    const verifier = job.verifier.inWorktree(worktree, () => true);
    const isRed = (tree: string) => verifier.isAnyRed(verifier.checks.current, tree, run.setup.signal);
    if (checkout.isVralphys || !(await worktree.inspect(isRed))) return { worktree, verifier };
    throw new UserError(`The checks fail in the worktree ${worktree.git.top}.`, 'Set "exam" to false.');
  }

  #addWorker(workspace: Checkout, verifier: Verifier, inWorktree: Partial<Worker> = {}): Worker {
    const { run, backlog } = this.#parts;
    const { journal, setup } = workspace;
    const worker: Worker = {
      workspace,
      verifier,
      planCopy: backlog.usersCopy,

      catchUp: async () => [],
      examPlace: async (commit) => (this.#examPlace ??= await this.#openExamPlace(commit)),
      async checkBaseline(signal) {
        const check = () => workspace.inspect((tree) => verifier.baseline(tree, signal));
        const red = await check();
        return red && !signal.aborted && (await setUpCheckout(workspace, verifier.failures)) ? check() : red;
      },
      reviewer: new Reviewer({
        mode: setup.settings.review,
        ask: (request, signal) => this.#reviewers.ask({ ...request, worker: workspace.worker }, signal),
        journal,
        workspace,
        readSpec: specReader(run.setup),
        findTampering: async (change) => [
          ...verifier.unreported,
          ...(await tamperingIn(change, setup.root, verifier.checks.current, workspace)),
        ],
      }),
      ...inWorktree,
    };
    this.#workers.push(worker);
    return worker;
  }

  /** The pool has one agent for each engine, which works in the workspace of whichever worker made the request. */
  #agentFor(engine: ResolvedEngine): Agent {
    const { checkout, job, backlog } = this.#parts;
    return {
      label: engine.label,
      run: async (request, remaining, signal) => {
        const workspace = this.#workers.find((one) => one.workspace.worker === request.worker)?.workspace ?? checkout;
        const usual = (request.economy && job.economical.get(engine)) || engine;
        const chosen = request.isLastResort ? await atHighestEffort(engine, checkout.setup) : usual;
        const verifiers = [job.verifier, ...this.#workers.map(({ verifier }) => verifier)];
        const commandTimeoutMs = Math.max(...verifiers.map((verifier) => verifier.commandTimeoutMs));
        const watched = await watchAgent(workspace.git, request);
        const agent = agentOf(chosen, workspace, { verifier: { commandTimeoutMs } });
        const call = (variables: Environment) =>
          job.verifier.checks.turns.whileAgentWorks(() =>
            agent.run({ ...watched, extraEnv: { ...watched.extraEnv, ...variables } }, remaining, signal),
          );
        // A builder has to be able to run the scenario that is its check.
        const task = request.role === 'build' && backlog.plan.tasks.find(({ id }) => id === request.taskId);
        const spec = task && examinedSpecOf(task);
        return spec ? withScenarioSurroundings(workspace, spec, call) : call({});
      },
    };
  }
}
