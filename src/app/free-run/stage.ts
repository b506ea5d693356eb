import { join } from 'node:path';
import { checkFromCommand } from '../../config/schema.ts';
import { LAYOUT, PROTECTED_PATHS } from '../../documents/layout.ts';
import { AcceptedFailures } from '../../gates/accepted-failures.ts';
import { CheckList } from '../../gates/check-list.ts';
import { Verifier } from '../../gates/verifier.ts';
import { Committer } from '../../git/committer.ts';
import { Git, withoutPushing } from '../../git/git.ts';
import { separatePushUrls } from '../../git/pusher.ts';
import type { Access } from '../../kernel/agent.ts';
import { blankMemory } from '../../kernel/checkpoint.ts';
import type { Limits, RunHeader } from '../../kernel/events.ts';
import { Meter } from '../../kernel/meter.ts';
import type { Failure } from '../../kernel/ports.ts';
import type { Roster } from '../../kernel/roster.ts';
import { systemClock } from '../../system/clock.ts';
import type { Command } from '../../system/command.ts';
import { type AgentContext, agentOf } from '../agents/agent.ts';
import type { Crew } from '../agents/crew.ts';
import { type Confinement, confineProject } from '../run/confinement.ts';
import { Run } from '../run/run.ts';
import { limitsOf, rosterOf } from '../run/start.ts';
import type { Setup } from '../setup.ts';

export interface FreeJob extends NonNullable<RunHeader['free']> {
  /** The header's name for the workflow, and the role in which checks and hooks run. */
  workflow: string;
  crew: Crew;
  /** `null` for no limit. */
  attempts: number | null;
  /** How long the run may last, unless the settings' deadline comes first. Absent or `0` for no limit. */
  maxMs?: number;
  /** Where no check is configured, use those that can be detected. */
  detectChecks?: boolean;
}

/** What a workflow with no plan is given. Opening one writes nothing, so it serves a dry run too. */
export interface Stage {
  /** Its signal also aborts on `stop --now`. */
  setup: Setup;
  job: FreeJob;
  run: Run;
  limits: Limits;
  meter: Meter;
  /** The job's crew. */
  roster: Roster;
  context: AgentContext;
  /** All of the project but vralphy's settings. */
  access: Access;
  confinement: Confinement;
  /** Puts a command that may run an agent's code in the sandbox, if there is one. */
  confine(this: void, command: Command): Promise<Command>;
  checks: { names: string[]; accepted: string[] };
  /** Runs the checks on the tree as it is. `null` when they pass, or there are none. */
  check(this: void, signal: AbortSignal): Promise<Failure | null>;
  /** `null` in a folder with no git. */
  repository: { git: Git; committer: Committer } | null;
}

export async function openStage(given: Setup, job: FreeJob): Promise<Stage> {
  const run = new Run(given);
  const setup = { ...given, signal: AbortSignal.any([given.signal, run.control.signal]) };
  const git = setup.repository && new Git(setup.repository, { ...setup.env, ...run.variables(job.workflow) });
  const [pushUrls, confinement] = await Promise.all([git ? separatePushUrls(git) : [], confineProject(setup, git)]);
  const { sandbox } = confinement;
  // The config's `push` is for verified commits, which an agent's own are not.
  const inherited = setup.flags.push === true ? setup.env : withoutPushing(setup.env, pushUrls);
  const readOnly = settingsFiles(setup);
  const confine = async (command: Command) => sandbox?.wrap(command, { readOnly }) ?? command;
  const context: AgentContext = {
    journal: run,
    sandbox,
    env: (role, taskId) => ({ ...inherited, ...run.variables(role, taskId) }),
    logFile: (name) => run.newFile(`${name}.log`),
    commandTimeoutMs: () => verifier.commandTimeoutMs,
  };
  const { verifier, checks } = checking(setup, job, run, context, sandbox && confine);
  const limits = limitsOf(setup, job.attempts);
  if (job.maxMs) limits.until = Math.min(limits.until ?? Infinity, systemClock.now() + job.maxMs);
  const meter = new Meter(limits, systemClock);
  let rounds = 0;
  return {
    setup,
    job,
    run,
    limits,
    meter,

    context,
    confinement,
    confine,
    checks,
    roster: rosterOf(job.crew, (member) => agentOf(member, setup, context), meter, run),
    access: { kind: 'project', readOnly },
    // Without git a tree has no name, so no round is taken for an earlier one.
    check: (signal) => verifier.baseline(`round ${++rounds}`, signal),
    repository: git && { git, committer: new Committer(git, () => ({ sandbox })) },
  };
}

/** Specs are left open, since many prompts have the agent write them. */
function settingsFiles({ root, config }: Setup): string[] {
  const own = PROTECTED_PATHS.filter((path) => path !== LAYOUT.specs).map((path) => join(root, path));
  return [...new Set([...own, ...(config.file ? [config.file] : [])])];
}

function checking(setup: Setup, job: FreeJob, run: Run, context: AgentContext, confine: Stage['confine'] | null) {
  const { root, settings, redact } = setup;
  const list = new CheckList(root, settings.checks, checkFromCommand);
  if (!job.detectChecks) list.current = settings.checks;
  const accepted = new AcceptedFailures(root);
  let hasAgentRun = false;
  run.listeners.push(({ type }) => {
    hasAgentRun ||= type === 'agent-started';
  });
  const verifier = new Verifier({
    root,
    accepted,
    redact,
    confine,
    checks: list,
    journal: run,
    memory: blankMemory(),
    env: () => context.env(job.workflow),
    logFile: (name) => context.logFile(name),
    hasAgentsCode: () => hasAgentRun,
  });
  return { verifier, checks: { names: list.current.map(({ name }) => name), accepted: accepted.names } };
}
