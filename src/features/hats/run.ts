import { resolve } from 'node:path';
import { checkFromCommand } from '../../config/schema.ts';
import type { Session } from '../../config/session.ts';
import { loadSetup, type Setup } from '../../config/setup.ts';
import { readUserText } from '../../config/user-text.ts';
import { UserError } from '../../errors.ts';
import { watchCommits } from '../../git/history.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import type { EnginePool } from '../../kernel/engine-pool.ts';
import type { Meter } from '../../kernel/meter.ts';
import type { Workflow } from '../../kernel/ports.ts';
import { runTogether } from '../../kernel/run-together.ts';
import type { Stop } from '../../kernel/stop.ts';
import { describeCall } from '../../run/agents/agent.ts';
import { extensionsSection, guideSection, loadProjectContext } from '../../run/briefing/project-context.ts';
import type { Run } from '../../run/run.ts';
import { type FolderWorkspace, type JobWithoutPlan, runWithoutPlan } from '../../run/without-plan.ts';
import { systemClock } from '../../system/clock.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { AgentFiles } from './agent-files.ts';
import type { WorkItem } from './collection/work-items.ts';
import { type Cast, castHats, enginePoolOfHats, isFromCommandLine } from './engines.ts';
import { type HatsSources, type LoadedHats, requireHats } from './load.ts';
import { forgetHats, type SavedHats, savedHats, saveHats } from './saved.ts';
import { hatBrief } from './workflow/brief.ts';
import { Board, roleOf, type Turn } from './workflow/event-queue.ts';
import { DRAINED } from './workflow/wave.ts';
import { HatsWorkflow } from './workflow/workflow.ts';

interface HatsRequest extends HatsSources {
  /** The objective, in place of the one that the files give. */
  prompt?: string;
  maxTurns?: number;
  /** Commands, besides the configured checks. */
  checks?: readonly string[];
  /** Go on from where the last run with these hats ended. */
  goesOn?: boolean;
}

interface HatsJob extends LoadedHats, JobWithoutPlan {
  partOf: Cast['partOf'];
  objective: string;
  earlier: SavedHats | undefined;
}

export async function runHats(session: Session, request: HatsRequest): Promise<Stop> {
  const loaded = requireHats(request, session);
  const { collection, subject } = loaded;
  for (const warning of loaded.warnings) session.view.say('warning', warning);
  const setup = withSettingsOf(loaded, request.checks ?? [], loadSetup(session));
  const earlier = request.goesOn ? savedHats(setup, subject) : undefined;
  const objective = request.prompt ?? earlier?.objective ?? objectiveOf(loaded, setup);
  if (!objective.trim()) throw new UserError('The prompt is empty.', 'Say what the hats are to do, with --prompt.');
  const job: HatsJob = {
    ...loaded,
    ...(await castHats(loaded, setup)),
    objective,
    earlier,
    workflow: 'hats',
    attempts: request.maxTurns ?? (collection.maxTurns || null),
    maxMs: isFromCommandLine(setup, 'until') ? undefined : collection.maxSeconds * 1000,
  };
  return runWithoutPlan(setup, job, {
    describe: (workspace) => describeFirstTurn(job, workspace),
    prepare: (workspace, meter) => ({
      async work() {
        const agentFiles = new AgentFiles(workspace.run.agentInbox, earlier?.items ?? []);
        const ending = await runTurns(job, workspace, meter, agentFiles).finally(() => agentFiles.close());
        if (ending.reason === 'finished') forgetHats(setup);
        return ending;
      },
    }),
  });
}

async function runTurns(job: HatsJob, workspace: FolderWorkspace, meter: Meter, agentFiles: AgentFiles): Promise<Stop> {
  const { collection, subject, objective } = job;
  const { run, setup } = workspace;
  const board = new Board(collection, run, job.earlier?.board);
  const requestFor = requester(job, workspace, board);
  const pool = enginePoolOfHats(job, workspace, meter);
  const save = () => saveHats(setup, { subject, objective, board: board.state, items: agentFiles.workItems() });
  save();
  const workflow = new HatsWorkflow({
    collection,
    board,
    save,
    journal: run,
    clock: systemClock,
    maxTurns: job.attempts ?? 0,
    check: (signal) => workspace.check(signal),
    ask: (question, signal) => run.questions.ask(question, collection.answerSeconds * 1000, signal),
    workItems: () => agentFiles.workItems(),
    newCommits: await watchCommits(workspace.git),
    runTogether: (workers) => wave(workers, run, pool),
    open(turn) {
      const { env, emitted } = agentFiles.open(turn, workspace.env(roleOf(turn.hat)).PATH);
      return { request: { ...requestFor(turn, agentFiles.workItems()), extraEnv: env }, emitted };
    },
    deliver(result) {
      if (!result.trim()) return;
      const text = setup.redact(result.trim());
      writeWhole(run.newFile('result.md'), `${text}\n`);
      setup.view.say('result', `\n${text}`);
    },
  });
  return workflow.conclude(await run.loop(workflow, pool));
}

async function wave(workers: Workflow[], run: Run, pool: EnginePool): Promise<Stop> {
  const { meter } = pool;
  let cutShort: Stop | undefined;
  meter.workers = workers.length;
  const loops = workers.map((workflow, index) => async (signal: AbortSignal) => {
    const ending = await run.loop(workflow, pool, index + 1, signal);
    meter.workers--;
    if (ending !== DRAINED) cutShort ??= ending;
    return ending;
  });
  const ending = await runTogether(loops, run.setup.signal);
  meter.workers = 1;
  return cutShort ?? ending;
}

function requester(
  { collection, objective, engines }: HatsJob,
  { setup, readOnly, run }: FolderWorkspace,
  { state }: Board,
) {
  const projectContext = loadProjectContext(setup, engines);
  const checks = setup.settings.checks.map((check) => check.run);
  return (turn: Turn, items: WorkItem[]): AgentRequest => {
    const { scratchpad } = turn.hat ?? collection;
    const notes = scratchpad && readIfPresent(resolve(setup.root, scratchpad));
    const about = [objective, ...turn.posts.map(({ payload }) => payload)].join('\n');
    const around = projectContext(about);
    const sections = [
      guideSection(around),
      extensionsSection(around),
      collection.usesMemory ? run.lessons.section(about) : null,
    ];
    const prompt = hatBrief(turn, { collection, objective, state, checks, notes, items, sections });
    return { role: roleOf(turn.hat), prompt, access: { kind: 'project', readOnly } };
  };
}

function describeFirstTurn(job: HatsJob, workspace: FolderWorkspace): Promise<string> {
  const board = new Board(job.collection, workspace.run, job.earlier?.board);
  const request = requester(job, workspace, board)(board.next(), job.earlier?.items ?? []);
  const { resolved, options } = job.partOf(request.role);
  return describeCall(resolved, { ...request, ...options }, workspace, workspace.verifier);
}

/** The files' budget holds unless the command line gives one, and their gates join the checks. */
function withSettingsOf(
  { collection: { maxUsd, gates }, placeOf }: LoadedHats,
  checks: readonly string[],
  setup: Setup,
): Setup {
  const wanted: typeof gates = [...gates, ...checks.map((command) => ({ command }))];
  const added = wanted
    .filter(({ command }) => !setup.settings.checks.some(({ run }) => run === command))
    .map(({ name, command }) => ({ ...checkFromCommand(command), ...(name && { name }) }));
  const settings = { ...setup.settings, checks: [...setup.settings.checks, ...added] };
  if (maxUsd === null || isFromCommandLine(setup, 'budget')) return { ...setup, settings };
  const origins = { ...setup.config.origins, budget: placeOf(['event_loop', 'max_cost_usd']) };
  return { ...setup, settings: { ...settings, budget: maxUsd }, config: { ...setup.config, origins } };
}

function objectiveOf({ collection: { prompt, promptFile } }: LoadedHats, { cwd }: Setup): string {
  const text = prompt ?? readUserText(resolve(cwd, promptFile), promptFile);
  if (text !== null) return text;
  throw new UserError(
    `The hats have no objective: there is no ${promptFile}.`,
    'Write that file, or pass --prompt "...".',
  );
}
