// A workspace is a folder in which agents and checks work. Whatever runs there gets the same environment and sandbox.
//
//   Workspace         any folder, with or without git. `vralphy run` works in one (run/without-plan.ts).
//   Checkout          the user's git checkout, in which it tells a task's work from the user's files.
//   Worktree          a Checkout that belongs to one worker of a parallel build.
//   ScratchWorktree   where commits that were made elsewhere are tried before they land.

import { join, relative, resolve } from 'node:path';
import { AcceptedFailures } from '../checks/accepted-failures.ts';
import { CheckList, type CheckListOptions } from '../checks/check-list.ts';
import { CheckRecords } from '../checks/check-records.ts';
import type { PassConditions } from '../checks/remembered-passes.ts';
import { Verifier, type VerifierOptions } from '../checks/verifier.ts';
import { type Project, projectAt, repositoryOf, stateDirOf } from '../config/project.ts';
import { checkFromCommand } from '../config/schema.ts';
import type { Setup } from '../config/setup.ts';
import { UserError } from '../errors.ts';
import type { CommitRules } from '../git/commit-rules.ts';
import { Committer } from '../git/committer.ts';
import { Git } from '../git/git.ts';
import type { RunFolder } from '../journal/runs.ts';
import type { Journal, RunHeader } from '../kernel/events.ts';
import type { PlanFile } from '../plan/plan-file.ts';
import type { Command, Environment } from '../system/command.ts';
import { writeWhole } from '../system/files.ts';
import { commonDirOf } from '../system/repository.ts';
import type { GitLayout } from '../system/sandbox/git-paths.ts';
import { openSandbox, type Sandbox } from '../system/sandbox/sandbox.ts';
import { passConditions } from './pass-conditions.ts';
import { annotatedPlanFile, plainPlanFile } from './plan-files.ts';
import { redirected } from './set-up/environment.ts';
import { readRecord } from './set-up/record.ts';
import { undoCheckWrites } from './undo-check-writes.ts';

/** What a workspace needs of the run that it belongs to. */
export interface RunContext {
  id: string;
  folder: RunFolder;
  setup: Setup;
  holdsLock: boolean;
  commitRules: CommitRules;
  journalOf(worker: number | undefined): Journal;
  newFile(name: string): string;
  variables(role: string, taskId?: string): Environment;
}

export interface WorkspaceOptions {
  /** The environment of agents and checks, before the run's variables are added. */
  env: Environment;
  /** For a worktree: its project, and the workspace that it was made from. */
  worktree?: { project: Project; main: Workspace; worker?: number };
  /** Absolute paths that neither agents nor checks may write. */
  readOnly: readonly string[];
}

interface Confinement {
  sandbox: Sandbox | null;
  state: NonNullable<RunHeader['sandbox']>;
}

export class Workspace {
  readonly run: RunContext;
  readonly setup: Setup;
  readonly journal: Journal;
  /** Present in a parallel build's worktree. It counts from 1. */
  readonly worker: number | undefined;
  /** The `PORT` of such a worker's agents and checks. */
  port: number | undefined;
  readonly readOnly: readonly string[];
  /** Set by each kind of workspace that can have a repository. */
  declare readonly git?: Git | null;
  readonly #options: WorkspaceOptions;
  #confinement: Promise<Confinement> | undefined;

  constructor(run: RunContext, options: WorkspaceOptions) {
    this.run = run;
    this.setup = { ...run.setup, ...options.worktree?.project };
    this.worker = options.worktree?.worker;
    this.journal = run.journalOf(this.worker);
    this.readOnly = options.readOnly;
    this.#options = options;
  }

  env(role: string, taskId?: string): Environment {
    const worker = this.worker && { VRALPHY_WORKER: String(this.worker) };
    const port = this.port && { PORT: String(this.port) };
    const plan = { VRALPHY_PLAN_FILE: join(this.setup.root, this.setup.planSource.path) };
    // At each install husky tries to write git's settings, and complains that it cannot. A build's hooks run at landing.
    const husky = this.#options.worktree && ['build', 'exam'].includes(role) && { HUSKY: '0' };
    const env = { ...this.#options.env, ...this.run.variables(role, taskId), ...plan, ...worker, ...port, ...husky };
    return redirected(env, this.setup.repository);
  }

  /** The options for a worktree that is made from this workspace, and has its top folder at `top`. */
  optionsForWorktree(top: string, worker?: number): WorkspaceOptions {
    const repository = repositoryOf(this.setup);
    const project = { ...projectAt(resolve(top, repository.prefix)), planSource: this.setup.planSource };
    const readOnly = this.readOnly.map((path) => join(top, relative(repository.top, path)));
    return {
      env: this.#options.env,
      worktree: { project, main: this, worker: this.setup.settings.parallel > 1 ? worker : undefined },
      readOnly,
    };
  }

  logFile(name: string): string {
    return this.run.newFile(`${name}.log`);
  }

  planFile(path: string = this.setup.planSource.path): PlanFile {
    const { root, planSource } = this.setup;
    const isAnnotated = planSource.kind !== 'own' && path === planSource.path;
    const main = this.#options.worktree?.main.setup;
    return {
      ...(isAnnotated ? annotatedPlanFile(this.setup, main) : plainPlanFile(join(root, path))),
      keepProposal: (text) => {
        const kept = this.run.newFile('plan.md');
        writeWhole(kept, this.setup.redact(text));
        return kept;
      },
    };
  }

  /** The sandbox is tried on first use, so a command that runs nothing here does not need one. */
  confinement(): Promise<Confinement> {
    return (this.#confinement ??= this.#openSandbox());
  }

  /** What puts a check or another command of the user's in the sandbox, or `null` where there is none. */
  async confiner(): Promise<((command: Command) => Command) | null> {
    const { sandbox } = await this.confinement();
    return sandbox && ((command) => sandbox.wrap(command, { readOnly: this.readOnly }));
  }

  passConditions(): PassConditions | null {
    return this.git ? passConditions(this, this.git) : null;
  }

  /** Takes back what checks have written since then. In the user's own folder it does nothing. */
  async undoWritesSince(epochMs: number): Promise<void> {
    const { git, setup } = this;
    if (git && readRecord(git).checkout !== null) await undoCheckWrites({ git, setup }, epochMs);
  }

  /** A verifier of the project's checks, which runs them here. */
  createVerifier({
    acceptsCurrentFailures,
    detects,
    found,
    ...options
  }: Partial<VerifierOptions> & CheckListOptions & { acceptsCurrentFailures?: boolean } = {}): Verifier {
    const { root, settings } = this.setup;
    const records = new CheckRecords(stateDirOf(this.run.setup, this.setup.env));
    const checks = new CheckList(root, settings.checks, checkFromCommand, records, {
      detects,
      found,
      skipped: settings.skipChecks,
    });
    return new Verifier(this, { checks, accepted: new AcceptedFailures(root, { acceptsCurrentFailures }), ...options });
  }

  async #openSandbox(): Promise<Confinement> {
    const main = await this.#options.worktree?.main.confinement();
    if (!main) return confinementOf(this.setup, await this.#layout());
    // A worktree is confined exactly when its run is, so the sandbox is not tried again.
    return { ...main, sandbox: main.sandbox?.around(await this.#layout()) ?? null };
  }

  async #layout(): Promise<GitLayout> {
    const { root, repository, env } = this.setup;
    // With no git there are no hooks, and the folder to guard is that of the journals.
    if (!repository) return { repository: root, gitDirs: [], hooksDir: stateDirOf(this.setup, env) };
    const gitDirs = [...new Set([repository.gitDir, commonDirOf(repository)])];
    const git = this.git ?? new Git(repository, env);
    const [hooksDir, signsCommits] = await Promise.all([git.hooksDir(), git.signsCommits()]);
    const checkout = this.#options.worktree?.main.setup.repository?.top;
    return { repository: repository.top, gitDirs, hooksDir, signsCommits, checkout };
  }
}

/** The sandbox that the settings ask for. Where it is required and does not work, the run is refused. */
export async function confinementOf({ settings, config, env }: Setup, layout: GitLayout): Promise<Confinement> {
  const off = (why: string, fix: string | null) => ({ sandbox: null, state: { on: false, why, fix } }) as const;
  if (settings.sandbox === 'off') return off(`turned off by ${config.origins.sandbox}`, null);
  const sandbox = await openSandbox({
    ...layout,
    env,
    writable: settings.sandboxWritable,
    allowed: settings.sandboxAllow,
  });
  if (!('unavailable' in sandbox)) return { sandbox, state: { on: true } };
  if (settings.sandbox === 'auto') return off(sandbox.unavailable, sandbox.fix);
  throw new UserError(`The sandbox is required (${config.origins.sandbox}), but ${sandbox.unavailable}.`, sandbox.fix);
}

/** Git for a run's own commands. The run's id marks whatever they start, so that it can be ended with the run. */
export function gitFor({ id }: RunContext, setup: Setup): Git {
  const readOnly = setup.flags.dryRun ? { GIT_OPTIONAL_LOCKS: '0' } : {};
  return new Git(repositoryOf(setup), { ...setup.env, ...readOnly, VRALPHY_RUN_ID: id }, setup.redact);
}

/** Makes commits whose hooks get the environment and the sandbox of this workspace's agents. */
export function committerFor(workspace: Workspace, git: Git, env: () => Environment): Committer {
  const limits = async () => ({
    env: { ...env(), HUSKY: workspace.setup.env.HUSKY },
    sandbox: (await workspace.confinement()).sandbox,
  });
  return new Committer(git, { limits, rules: workspace.run.commitRules, signal: workspace.setup.signal });
}
