import * as z from 'zod';
import type { Session } from '../../config/session.ts';
import { UserError } from '../../errors.ts';
import { followLogs } from '../../features/logs/follow-logs.ts';
import { iterationsMarkdown, iterationsReport } from '../../features/report/iterations.ts';
import { legendFor, STATUS_LABELS, scenarioVerdict } from '../../features/report/labels.ts';
import { reportMarkdown } from '../../features/report/markdown.ts';
import { readPicture } from '../../features/report/pictures.ts';
import { isIterationRun, reportOn, runToReport } from '../../features/report/report.ts';
import { readSpecTraces } from '../../features/report/trace.ts';
import {
  brokenChecksForStatus,
  changedSpecsForStatus,
  criteriaAsJson,
  specsForStatus,
} from '../../features/status/criteria.ts';
import { readStatusOf, statusAsJson } from '../../features/status/project-status.ts';
import { taskAsJson, taskWithHistory, taskWithHistoryAsJson } from '../../features/tasks/show.ts';
import { verifiedPlan } from '../../features/tasks/verified-plan.ts';
import { listed } from '../../formats/wording.ts';
import { findRun, findRunOrNull, isLive, projectForRunName } from '../../journal/find-runs.ts';
import { awaitExit, followRun } from '../../journal/follow.ts';
import { cutToFit, LIMIT, LONGEST_ITEM, PAGE_CHARS, PAGING, Page, pageOf } from './paging.ts';
import { ImageResult, NAME, RUN, tool } from './tool.ts';

/** Under the minute after which clients give up on a call. */
const LONGEST_WAIT_S = 50;
const MOST_ITERATIONS = 40;
/** A picture grows by a third when it is encoded, and must still be small enough for a model to take. */
const LARGEST_PICTURE_MB = 3.5;

const readOnly = (name: string, description: string) => ({
  name,
  description,
  annotations: { readOnlyHint: true, openWorldHint: false },
});

const status = tool(
  readOnly(
    'status',
    "Counts of tasks and criteria, and a run's state, cost, tasks in progress and questions that agents wait on.",
  ),
  { run: RUN },
  async (session, { run }) => {
    const found = readStatusOf(session, findRunOrNull(session, run));
    const traced = criteriaAsJson(await specsForStatus(found.project, session));
    const changedSpecs = await changedSpecsForStatus(found.project, found.plan, session.env);
    const broken = await brokenChecksForStatus(found.project, found.plan, session.env);
    // The specs are cut by themselves, so that they never crowd out a question. Their own tool gives them whole.
    return {
      ...statusAsJson(found),
      ...traced,
      changedSpecs,
      brokenChecks: cutToFit(broken, LONGEST_ITEM),
      specs: cutToFit(traced.specs, LONGEST_ITEM),
    };
  },
);

const tasks = tool(
  readOnly('tasks', "The plan's tasks, in order. A blocked task is parked, and has its reason or its question."),
  { state: z.enum(['open', 'done', 'blocked']).optional().describe('Only those in this state.'), run: RUN, ...PAGING },
  async (session, { state, run, ...paging }) => {
    const wanted = verifiedPlan(projectForRunName(session, run)).tasks.filter((task) => !state || task.state === state);
    const { items, nextOffset } = await pageOf(wanted.map(taskAsJson), paging);
    return { tasks: items, total: wanted.length, nextOffset };
  },
);

const task = tool(
  readOnly('task', 'One task with its notes, and how each attempt at it ended.'),
  { id: NAME.describe('Such as T3.'), run: RUN },
  (session, { id, run }) => taskWithHistoryAsJson(taskWithHistory(projectForRunName(session, run), id)),
);

const specs = tool(
  readOnly(
    'specs',
    "The specs' acceptance criteria, failing ones first. Each has its status, its scenarios with their output and pictures, and its tasks.",
  ),
  {
    spec: NAME.optional().describe('Only the specs with this in their path.'),
    status: z.enum(Object.keys(STATUS_LABELS)).optional().describe('Only the criteria with this status.'),
    run: RUN,
    ...PAGING,
  },
  async (session, { spec = '', status: only, run, ...paging }) => {
    const all = await readSpecTraces(projectForRunName(session, run), session.env);
    const wanted = all.filter(({ path }) => path.toLowerCase().includes(spec.toLowerCase()));
    if (spec && wanted.length === 0) {
      const known = listed(all.map(({ path }) => path));
      throw new UserError(`There is no spec "${spec}".`, known ? `There are: ${known}` : 'Write one: vralphy spec');
    }
    const criteria = wanted
      .flatMap(({ path, criteria }) => criteria.map((one) => ({ spec: path, ...one })))
      .filter((one) => !only || one.status === only)
      .sort((one, other) => Number(other.status === 'failing') - Number(one.status === 'failing'))
      .map((one) => ({
        ...one,
        scenarios: one.scenarios.map((each) => ({ ...each, verdict: scenarioVerdict(each) })),
      }));
    const { items, nextOffset } = await pageOf(criteria, paging);
    return { criteria: items, total: criteria.length, nextOffset, legend: legendFor(criteria) };
  },
);

const picture = tool(
  readOnly('picture', 'A picture that a scenario or an examiner took, as an image.'),
  { path: z.string().min(1).max(4096).describe('One of the pictures that specs gives for a criterion.') },
  (session, { path }) => new ImageResult(readPicture(session, path, LARGEST_PICTURE_MB)),
);

const report = tool(
  readOnly('report', 'What a run proved and what needs a person, as Markdown. Long lists are shortened to fit.'),
  { run: RUN },
  async (session, { run: name }) => {
    const run = runToReport(session, name);
    if (isIterationRun(run)) return iterationsMarkdown(iterationsReport(run), MOST_ITERATIONS);
    return reportMarkdown(await reportOn(run, session), { maxChars: PAGE_CHARS });
  },
);

const events = tool(
  readOnly('events', "A run's journal. To follow it, call again with its run, and next as after, until isOver."),
  {
    run: RUN,
    after: z.int().min(0).default(0).describe('Only events with a higher seq.'),
    types: z.array(NAME).min(1).max(50).optional().describe('Only these, such as landed, parked, asked, run-ended.'),
    waitSeconds: z.number().min(0).max(LONGEST_WAIT_S).default(0).describe('How long to wait if there is none yet.'),
    limit: LIMIT,
  },
  async (session, { run: name, after, types, waitSeconds, limit }) => {
    const run = findRun(session, name);
    const page = new Page(limit);
    const timeout = AbortSignal.timeout(Math.ceil(waitSeconds * 1000));
    // Ask before reading, so that `isOver` is never true while the last events are unread.
    const wasLive = isLive(run);
    let next = after;
    let endedAt: number | null = null;
    for await (const entries of followRun(run, waitSeconds > 0, session.signal)) {
      for (const entry of entries) {
        if (entry.seq > after && (types?.includes(entry.type) ?? true) && !page.take(entry)) break;
        next = Math.max(next, entry.seq);
        if (entry.type === 'run-ended') endedAt = entry.at;
      }
      if (page.items.length > 0 || timeout.aborted) break;
    }
    // A client that hears of the end may start the next run at once.
    if (endedAt !== null) await awaitExit(run, endedAt);
    const isOver = (endedAt !== null || !wasLive) && !page.hasMore;
    return { run: run.id, events: page.items, next, hasMore: page.hasMore, isOver };
  },
);

const logs = tool(
  readOnly('logs', 'What agents said and did, and what checks and hooks printed, for a run or for one task.'),
  { task: NAME.optional().describe('Only this task, in the newest run that tried it.'), run: RUN, ...PAGING },
  async (session, { task, run, ...paging }) => {
    const { items, nextOffset } = await pageOf(passages(session, run, task), paging);
    return { passages: items, nextOffset };
  },
);

async function* passages(session: Session, runName: string | undefined, taskId: string | undefined) {
  for await (const excerpts of followLogs(session, { runName, taskId, follows: false })) {
    for (const { source, kind, text } of excerpts) yield { task: source.task?.id, attempt: source.attempt, kind, text };
  }
}

export const READ_TOOLS = [status, tasks, task, specs, picture, report, events, logs];
