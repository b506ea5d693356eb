import { flagOf } from '../../../config/plan-source.ts';
import { isSetUp, projectOf } from '../../../config/project.ts';
import { chooseAmong } from '../../../config/read-plan.ts';
import { findTaskLists } from '../../../config/task-lists.ts';
import {
  brokenChecksForStatus,
  changedSpecsForStatus,
  criteriaAsJson,
  specsForStatus,
} from '../../../features/status/criteria.ts';
import { type RunWithStatus, readLatestStatus, statusAsJson } from '../../../features/status/project-status.ts';
import { type TaskOutcome, taskAsJson, taskWithHistory, taskWithHistoryAsJson } from '../../../features/tasks/show.ts';
import { verifiedPlan } from '../../../features/tasks/verified-plan.ts';
import { dotted, duration, moment } from '../../../formats/phrasing.ts';
import { gist, joined, listed } from '../../../formats/wording.ts';
import { changedSpecsText, commandToReopen, commandToSettle, progressText } from '../../../journal/status.ts';
import { taskHandle } from '../../../plan/find-task.ts';
import { groupsOf } from '../../../plan/groups.ts';
import type { Plan, Task } from '../../../plan/parse.ts';
import { describeReading, planCountsText } from '../../../plan/task-counts.ts';
import { planProblems } from '../../../plan/validate.ts';
import { brokenCheckRows, criteriaRows } from '../../terminal/criteria.ts';
import { footerLines } from '../../terminal/footer.ts';
import { say, sayJson, table } from '../../terminal/say.ts';
import { type Handler, here } from '../context.ts';

const MOST_PARKED_SHOWN = 10;
const NO_ID = `A task with no id goes by L and its line, in vralphy tasks show, drop and so on.
Open ones get ids at the next build, or the next edit by vralphy tasks.`;

export const statusCommand: Handler = async ({ flags }) => {
  const { project, plan, run } = readLatestStatus(here(flags));
  const { root } = project;
  const specs = await specsForStatus(project, { env: here().env, view: { say } });
  const changedSpecs = await changedSpecsForStatus(project, plan, here().env);
  const brokenChecks = await brokenChecksForStatus(project, plan, here().env);
  if (flags.json)
    return sayJson({ ...statusAsJson({ project, plan, run }), ...criteriaAsJson(specs), changedSpecs, brokenChecks });
  const parked = plan.tasks.filter(({ state }) => state === 'blocked').slice(0, MOST_PARKED_SHOWN);
  const doubted = plan.tasks.filter(({ id, doubts }) => id !== null && doubts.length > 0).slice(0, MOST_PARKED_SHOWN);
  const isLoop = root !== projectOf(here(flags)).root;
  const planFlag = flagOf(project.planSource);
  const lists = plan.tasks.length === 0 ? findTaskLists(root) : [];
  const none = lists.length > 0 ? chooseAmong(lists) : `none yet: run vralphy ${isSetUp(root) ? 'plan' : 'init'}`;
  const tasks = plan.tasks.length > 0 ? dotted(planCountsText(plan), planFlag) : none;
  const header = run?.state.header;
  const needsNoPlan = header?.free !== undefined || header?.workflow === 'verify';
  const rows = [
    ...(isLoop ? [['Loop', root]] : []),
    ...(plan.tasks.length === 0 && needsNoPlan ? [] : [['Tasks', tasks]]),
    ...(changedSpecs.length > 0 ? [['Plan', changedSpecsText(changedSpecs)]] : []),
    ['Run', run ? describeRun(run) : 'none yet'],
    // The criteria of those lists would all read as not planned.
    ...(lists.length > 0 && !run ? [] : criteriaRows(specs, { showsAll: flags.verbose === true })),
    ...brokenCheckRows(brokenChecks),
    ...parked.map((task) => [taskHandle(task), `${gist(task.title, 70)}\n${whyParked(task, planFlag)}`]),
    ...doubted.map((task) => [taskHandle(task), `${gist(task.title, 70)}${doubtsOf(task, planFlag)}`]),
  ];
  say('result', table(rows));
};

export const tasksCommand: Handler = ({ flags }) => {
  const project = projectOf(here(flags));
  const plan = verifiedPlan(project);
  const reading = describeReading(plan);
  const groups = plan.list && groupsOf(plan);
  if (flags.json) sayJson({ tasks: plan.tasks.map(taskAsJson), passedOver: plan.passedOver, groups });
  else
    say(
      'result',
      plan.tasks.length > 0
        ? taskTable(plan, flagOf(project.planSource))
        : 'No task can be found in the plan. Run: vralphy plan',
    );
  if (!flags.json && plan.tasks.some(({ id, state }) => id === null && state !== 'done')) say('result', `\n${NO_ID}`);
  if (!flags.json && reading.length > 0) say('result', `\n${reading.join('\n')}`);
  // Only git knows whether an id that is not in the plan was pruned from it.
  for (const { line, message } of planProblems(plan, () => true)) say('warning', `line ${line}: ${message}`);
};

export const showCommand: Handler = ({ args, flags }) => {
  const { task, history } = taskWithHistory(projectOf(here(flags)), args[0] ?? '');
  const rows = history.map((entry) => [moment(entry.at), entry.type, describeOutcome(entry)]);
  const logs = history.length > 0 ? `\n\n${table(rows)}\n\nLogs: ${history.at(-1)?.logs}` : '';
  if (flags.json) sayJson(taskWithHistoryAsJson({ task, history }));
  else say('result', `${taskHandle(task)} is ${stateOf(task)}, at line ${task.line}:\n\n${task.source}${logs}`);
};

function describeRun({ folder, state, status }: RunWithStatus): string {
  const now = Date.now();
  const { header, startedAt, lastEventAt, acceptedFailures } = state;
  const totals = status.isLive ? [] : [duration(lastEventAt - startedAt), status.cost];
  const details = status.isLive ? footerLines(state, now, 72) : [header?.free && progressText(state), status.message];
  return joined('\n', [
    dotted(header?.workflow, header?.free?.subject, status.phase, `started ${moment(startedAt, now)}`, ...totals),
    ...details,
    ...status.advice,
    state.handOver,
    acceptedFailures.length > 0 && `Accepted failures: ${listed(acceptedFailures, 5)}`,
    `Logs: ${folder}`,
  ]);
}

function taskTable(plan: Plan, planFlag: string | undefined): string {
  const { tasks } = plan;
  const calls = new Map(groupsOf(plan).flatMap((ids, at) => ids.map((id) => [id, at + 1])));
  const unfinished = new Set(tasks.filter(({ state }) => state !== 'done').map(({ id }) => id));
  return table(
    tasks.map((task) => {
      const group = calls.get(task.id ?? '');
      const waitsFor =
        task.state === 'open'
          ? task.after.filter((id) => unfinished.has(id) && !(group && calls.get(id) === group))
          : [];
      const after = waitsFor.length > 0 ? ` (after ${listed(waitsFor)})` : '';
      return [
        taskHandle(task),
        group ? `${stateOf(task)}, group ${group}` : stateOf(task),
        `${task.title}${after}${task.state === 'blocked' ? `\n${whyParked(task, planFlag)}` : ''}${doubtsOf(task, planFlag)}`,
      ];
    }),
  );
}

/** `blocked` is the word of the plan and of JSON. */
function stateOf({ state }: Task): string {
  return state === 'blocked' ? 'parked' : state;
}

function whyParked(task: Task, planFlag: string | undefined): string {
  const { question, blocked } = task;
  return question === null
    ? gist(blocked ?? '', 300)
    : `asks: ${question}\n${commandToReopen(taskHandle(task), 'question', planFlag)}`;
}

/** Lines to go below a task's title. */
function doubtsOf({ id, doubts }: Task, planFlag: string | undefined): string {
  if (id === null || doubts.length === 0) return '';
  return `${doubts.map((text) => `\ndoubt: ${gist(text, 300)}`).join('')}\nOnce you have checked: ${commandToSettle(id, planFlag)}`;
}

function describeOutcome(entry: TaskOutcome): string {
  if (entry.type === 'landed') return `${entry.commit.slice(0, 7)}${entry.checked ? '' : ', unchecked'}`;
  if (entry.type === 'rejected') return `attempt ${entry.attempt}: ${entry.reason}`;
  return entry.ref ? `${entry.reason}\nits work is at ${entry.ref}` : entry.reason;
}
