// The part of `vralphy run` that a prompt and hats share. It works in the project's folder, which need not use git.

import { join } from 'node:path';
import type { Verifier } from '../checks/verifier.ts';
import { checkFromCommand } from '../config/schema.ts';
import type { Setup } from '../config/setup.ts';
import { LAYOUT, PROTECTED_PATHS } from '../formats/layout.ts';
import { type Git, withoutPushing } from '../git/git.ts';
import { separatePushUrls } from '../git/remotes.ts';
import type { RunHeader } from '../kernel/events.ts';
import type { Meter } from '../kernel/meter.ts';
import type { Failure } from '../kernel/ports.ts';
import type { Stop } from '../kernel/stop.ts';
import type { Environment } from '../system/command.ts';
import { gitFor, Workspace } from '../workspace/workspace.ts';
import type { EngineList } from './agents/engines.ts';
import { createMeter } from './limits.ts';
import { endDryRun, openRun, type Run } from './run.ts';

export interface JobWithoutPlan extends NonNullable<RunHeader['free']> {
  /** The header's name for the workflow, and the role in which checks and hooks run. */
  workflow: string;
  engines: EngineList;
  /** `null` for no limit. */
  attempts: number | null;
  /** How long the run may last, unless the settings' deadline comes first. Absent or `0` for no limit. */
  maxMs?: number;
}

interface Handlers {
  /** What a dry run prints. */
  describe(workspace: FolderWorkspace): Promise<string>;
  work(workspace: FolderWorkspace, meter: Meter): Promise<Stop>;
}

export function runWithoutPlan(setup: Setup, job: JobWithoutPlan, handlers: Handlers): Promise<Stop> {
  const { workflow, engines, subject, stops, heartbeatMs } = job;
  return openRun(setup, async (run) => {
    const git = setup.repository && gitFor(run, setup);
    // The config's `push` applies to verified commits, and an agent's own commits are not. Only --push lets it push.
    const env =
      setup.flags.push === true ? setup.env : withoutPushing(setup.env, git ? await separatePushUrls(git) : []);
    const workspace = new FolderWorkspace(run, git, env, workflow);
    const { state: sandbox } = await workspace.confinement();
    if (setup.flags.dryRun) return endDryRun(setup, await handlers.describe(workspace));

    const meter = createMeter(setup, job.attempts, job.maxMs);
    return run.execute({
      workflow,
      engines,
      meter,
      sandbox,
      branch: (await git?.currentBranch()) ?? null,
      verifier: workspace.verifier,
      header: { free: { subject, stops, heartbeatMs } },
      work: () => handlers.work(workspace, meter),
    });
  });
}

/** The setup with these commands added to its checks, except for any that is a check already. */
export function withExtraChecks(setup: Setup, extra: readonly { command: string; name?: string }[]): Setup {
  const { checks } = setup.settings;
  const added = extra
    .filter(({ command }) => !checks.some(({ run }) => run === command))
    .map(({ name, command }) => ({ ...checkFromCommand(command), ...(name && { name }) }));
  return { ...setup, settings: { ...setup.settings, checks: [...checks, ...added] } };
}

/** The project's folder as it is. Unlike a checkout, it never sets aside or restores any file. */
export class FolderWorkspace extends Workspace {
  declare readonly run: Run;
  readonly git: Git | null;
  /** The role in which checks and the user's commands run. */
  readonly role: string;
  readonly verifier: Verifier;
  #rounds = 0;

  constructor(run: Run, git: Git | null, env: Environment, role: string) {
    super(run, { env, readOnly: settingsFiles(run.setup) });
    this.git = git;
    this.role = role;
    // Unlike a build, it runs no check that the user has not named.
    this.verifier = this.createVerifier({
      role,
      detects: false,
      trustsFailures: true,
      hasAgentsCode: () => run.state.spent.calls > 0,
    });
  }

  /** Runs the checks on the files as they are. `null` when they pass, or there are none. */
  check(signal: AbortSignal): Promise<Failure | null> {
    // The checks see files that no git tree holds, so each round gets a name of its own, and no pass is reused.
    return this.verifier.baseline(`round ${++this.#rounds}`, signal);
  }
}

/** Specs are left writable, since many prompts have the agent write them. */
function settingsFiles({ root, config }: Setup): string[] {
  const own = PROTECTED_PATHS.filter((path) => path !== LAYOUT.specs).map((path) => join(root, path));
  return [...new Set([...own, ...(config.file ? [config.file] : [])])];
}
