import { join } from 'node:path';
import type { Setup } from '../config/setup.ts';
import { LAYOUT, PROTECTED_PATHS } from '../formats/layout.ts';
import { Git, withoutPushing } from '../git/git.ts';
import { separatePushUrls } from '../git/pusher.ts';
import type { RunHeader } from '../kernel/events.ts';
import type { Failure } from '../kernel/ports.ts';
import type { Stop } from '../kernel/stop.ts';
import type { Sandbox } from '../system/sandbox/sandbox.ts';
import { type Checking, checkingAt } from '../workspace/checks.ts';
import { confinementOf, layoutOf } from '../workspace/confinement.ts';
import type { AgentContext } from './agents/agent.ts';
import type { EngineList } from './agents/engines.ts';
import { holdingCheckout } from './hold.ts';
import { type Ground, Run } from './run.ts';
import { describeOnly, limitsOf, openingOf } from './start.ts';

export interface FreeJob extends NonNullable<RunHeader['free']> {
  /** The header's name for the workflow, and the role in which checks and hooks run. */
  workflow: string;
  engines: EngineList;
  /** `null` for no limit. */
  attempts: number | null;
  /** How long the run may last, unless the settings' deadline comes first. Absent or `0` for no limit. */
  maxMs?: number;
}

/** Where a run with no plan works: a folder that may have no git, with its tree as it is found. */
export interface Stage extends Ground, Pick<AgentContext, 'commandTimeoutMs'> {
  git: Git | null;
  checking: Checking;
  /** Runs the checks on the tree as it is. `null` when they pass, or there are none. */
  check: (signal: AbortSignal) => Promise<Failure | null>;
}

/** Does `work` between the journal's first and last lines or, in a dry run, has it described. */
export function conductFreeRun(
  setup: Setup,
  job: FreeJob,
  { work, describe }: { work: (stage: Stage) => Promise<Stop>; describe: (stage: Stage) => string },
): Promise<Stop> {
  const { workflow, engines, subject, stops, heartbeatMs } = job;
  return holdingCheckout(setup, async () => {
    const run = new Run(setup);
    const git =
      setup.repository && new Git(setup.repository, { ...setup.env, ...run.variables(workflow) }, setup.redact);
    const [pushUrls, branch, { sandbox, state }] = await Promise.all([
      git ? separatePushUrls(git) : [],
      git?.currentBranch() ?? null,
      confinementOf(setup, () => layoutOf(setup, git)),
    ]);
    const stage = stageOf(run, workflow, { git, sandbox, pushUrls });
    if (setup.flags.dryRun) return describeOnly(setup, describe(stage));

    const limits = limitsOf(setup, job.attempts);
    if (job.maxMs) limits.until = Math.min(limits.until ?? Infinity, Date.now() + job.maxMs);
    const own = { workflow, branch, limits, sandbox: state, free: { subject, stops, heartbeatMs } };
    return run.conduct(openingOf(setup, { ...own, engines, checking: stage.checking }), () => work(stage));
  });
}

function stageOf(
  run: Run,
  role: string,
  { git, sandbox, pushUrls }: { git: Git | null; sandbox: Sandbox | null; pushUrls: string[] },
): Stage {
  const { setup, logFile } = run;
  // The config's `push` is for verified commits, which an agent's own are not.
  const inherited = setup.flags.push === true ? setup.env : withoutPushing(setup.env, pushUrls);
  const env: Ground['env'] = (...args) => ({ ...inherited, ...run.variables(...args) });
  const ground = { setup, run, journal: run, logFile, env, sandbox, readOnly: settingsFiles(setup) };
  let hasAgentRun = false;
  run.listeners.push(({ type }) => {
    hasAgentRun ||= type === 'agent-started';
  });
  const checking = checkingAt(ground, { env: () => env(role), hasAgentsCode: () => hasAgentRun });
  // Unlike a build, it runs no check that the user has not named.
  checking.checks.current = setup.settings.checks;
  let rounds = 0;
  return {
    ...ground,
    git,
    checking,
    commandTimeoutMs: () => checking.verifier.commandTimeoutMs,
    // Without git a tree has no name, so no round is taken for an earlier one.
    check: (signal) => checking.verifier.baseline(`round ${++rounds}`, signal),
  };
}

/** Specs are left open, since many prompts have the agent write them. */
function settingsFiles({ root, config }: Setup): string[] {
  const own = PROTECTED_PATHS.filter((path) => path !== LAYOUT.specs).map((path) => join(root, path));
  return [...new Set([...own, ...(config.file ? [config.file] : [])])];
}
