import { resolve } from 'node:path';
import { checkFromCommand } from '../../config/schema.ts';
import type { WorkItem } from '../../documents/hats/work-items.ts';
import { UserError } from '../../errors.ts';
import type { AgentRequest } from '../../kernel/agent.ts';
import type { Workflow } from '../../kernel/ports.ts';
import type { Roster } from '../../kernel/roster.ts';
import { RUN_AGAIN, type Stop, stop } from '../../kernel/stop.ts';
import { systemClock } from '../../system/clock.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { extensionsSection, guideSection } from '../../workflows/brief-parts.ts';
import { Board, roleOf, type Turn } from '../../workflows/hats/board.ts';
import { hatBrief } from '../../workflows/hats/brief.ts';
import { DRAINED } from '../../workflows/hats/wave.ts';
import { GO_ON, HatsWorkflow } from '../../workflows/hats/workflow.ts';
import { describeCall } from '../agents/agent.ts';
import { loadSurroundings } from '../briefing/surroundings.ts';
import { watchCommits } from '../free-run/commit-watch.ts';
import { conductFreeRun } from '../free-run/conduct.ts';
import { openStage, type Stage } from '../free-run/stage.ts';
import { memorySection } from '../memory/lessons.ts';
import { sideBySide } from '../parallel/side-by-side.ts';
import type { Session } from '../session.ts';
import { loadSetup, type Setup } from '../setup.ts';
import { readUserText } from '../user-text.ts';
import { type Cast, castHats, isFromCommandLine, rosterOfCast } from './cast.ts';
import { type HatsSources, type LoadedHats, requireHats } from './load.ts';
import { Mailbox } from './mailbox.ts';
import { askOwner } from './question.ts';
import { forgetHats, type SavedHats, savedHats, saveHats } from './saved.ts';

interface HatsRequest extends HatsSources {
  /** The objective, in place of the one that the files give. */
  prompt?: string;
  maxTurns?: number;
  /** Commands, besides the configured checks. */
  checks?: readonly string[];
  /** Go on from where the last run with these hats ended. */
  goesOn?: boolean;
}

interface Job extends LoadedHats {
  cast: Cast;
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
  const job = { ...loaded, objective, earlier, cast: await castHats(loaded, setup) };
  const free = {
    workflow: 'hats',
    subject,
    crew: job.cast.crew,
    attempts: request.maxTurns ?? (collection.maxTurns || null),
    maxMs: isFromCommandLine(setup, 'until') ? undefined : collection.maxSeconds * 1000,
  };
  if (setup.flags.dryRun) return describeFirstTurn(job, await openStage(setup, free));
  return conductFreeRun(setup, free, async (stage) => {
    const mailbox = new Mailbox(earlier?.items ?? []);
    const ending = await conduct(job, stage, mailbox).finally(() => mailbox.close());
    if (ending.reason === 'finished') forgetHats(setup);
    const explained = stage.run.control.explain(ending);
    if (!explained.fix || explained.fix === GO_ON) return explained;
    return { ...explained, fix: explained.fix === RUN_AGAIN ? GO_ON : `${explained.fix} ${GO_ON}` };
  });
}

async function conduct(job: Job, stage: Stage, mailbox: Mailbox): Promise<Stop> {
  const { collection, subject, objective } = job;
  const { run, setup, meter } = stage;
  const board = new Board(collection, run, job.earlier?.board);
  const requestFor = requester(job, stage, board);
  const roster = rosterOfCast(job.cast, stage);
  const save = () => saveHats(setup, { subject, objective, board: board.state, items: mailbox.workItems() });
  save();
  const workflow = new HatsWorkflow({
    collection,
    board,
    save,
    journal: run,
    clock: systemClock,
    maxTurns: stage.limits.attempts ?? 0,
    check: stage.check,
    ask: (question, signal) => askOwner(run, question, collection.answerSeconds * 1000, signal),
    workItems: () => mailbox.workItems(),
    newCommits: await watchCommits(stage.repository?.git),
    sideBySide: (workers) => wave(workers, stage, roster),
    open(turn) {
      const { env, emitted } = mailbox.open(turn, stage.context.env(roleOf(turn.hat)).PATH);
      return { request: { ...requestFor(turn, mailbox.workItems()), extraEnv: env }, emitted };
    },
    deliver(result) {
      if (!result.trim()) return;
      const text = setup.redact(result.trim());
      writeWhole(run.newFile('result.md'), `${text}\n`);
      setup.view.say('result', `\n${text}`);
    },
  });
  return run.loop(workflow, { roster, meter, journal: run }, setup.signal);
}

async function wave(workers: Workflow[], { run, meter, setup }: Stage, roster: Roster): Promise<Stop> {
  let cutShort: Stop | undefined;
  meter.workers = workers.length;
  const loops = workers.map((workflow, index) => async (signal: AbortSignal) => {
    const ending = await run.loop(workflow, { roster, meter, journal: run, worker: index + 1 }, signal);
    meter.workers--;
    if (ending !== DRAINED) cutShort ??= ending;
    return ending;
  });
  const ending = await sideBySide(loops, setup.signal);
  meter.workers = 1;
  return cutShort ?? ending;
}

function requester({ collection, objective, cast }: Job, { setup, access, run }: Stage, { state }: Board) {
  const surroundings = loadSurroundings(setup, cast.crew);
  const checks = setup.settings.checks.map((check) => check.run);
  return (turn: Turn, items: WorkItem[]): AgentRequest => {
    const { scratchpad } = turn.hat ?? collection;
    const notes = scratchpad && readIfPresent(resolve(setup.root, scratchpad));
    const about = [objective, ...turn.posts.map(({ payload }) => payload)].join('\n');
    const around = surroundings(about);
    const sections = [
      guideSection(around),
      extensionsSection(around),
      collection.usesMemory ? memorySection(run, about) : null,
    ];
    const prompt = hatBrief(turn, { collection, objective, state, checks, notes, items, sections });
    return { role: roleOf(turn.hat), prompt, access };
  };
}

function describeFirstTurn(job: Job, stage: Stage): Stop {
  const board = new Board(job.collection, stage.run, job.earlier?.board);
  const request = requester(job, stage, board)(board.next(), job.earlier?.items ?? []);
  const { member, options } = job.cast.partOf(request.role);
  stage.setup.view.say('result', describeCall(member, { ...request, ...options }, stage.setup, stage.context));
  return stop('finished', 'Nothing was run.');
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
