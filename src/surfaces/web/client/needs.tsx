import { useEffect, useMemo } from 'preact/hooks';
import { criteriaNeeds } from '../../../features/report/criteria-needs.ts';
import type { BrokenCheck, SpecTrace } from '../../../features/report/model.ts';
import { duration } from '../../../formats/phrasing.ts';
import { counted, listed } from '../../../formats/wording.ts';
import { commandToBuild, HOW_TO_SETTLE, leadsToReport, type RunStatus, SEE_WHY } from '../../../journal/status.ts';
import type { Ask } from '../../../kernel/asks.ts';
import type { TaskCard } from '../listings.ts';
import { TextForm, useAction } from './actions.tsx';
import type { Fetched } from './api.ts';
import type { Live } from './live.ts';
import { BrokenCheckCard, CriteriaNeedCard, PassedOverCard, UnfinishedCard } from './outstanding.tsx';
import { Tag, TaskLink, useFirst } from './parts.tsx';
import { linkTo } from './route.ts';
import { StartBuild } from './start-build.tsx';
import type { StagedTask } from './task-stages.ts';
import { NO_RUN } from './top-bar.tsx';

const PARKED_AT_FIRST = 3;
const CRITERIA_AT_FIRST = 3;
const ICON_COLOURS = { warn: '#e8960c', bad: '#e5484d', good: '#2f9e63', quiet: '#8b919c' };

interface Props {
  live: Live;
  tasks: readonly StagedTask[];
  specs: Fetched<SpecTrace[]>;
  brokenChecks: readonly BrokenCheck[];
  status: RunStatus | null;
  isConnected: boolean;
}

/** The answer to "does it need me?", with the controls that deal with each thing that does. */
export function Needs({ live, tasks, specs, brokenChecks, status, isConnected }: Props) {
  const { state } = live.history;
  const asks = status?.isLive ? state.asks : [];
  const parked = tasks
    .filter(({ stage }) => stage === 'parked')
    .sort(
      (one, other) => Number(one.question === null) - Number(other.question === null) || other.holdsUp - one.holdsUp,
    );
  const [shown, more] = useFirst(parked, PARKED_AT_FIRST, 10);
  const doubted = tasks.filter(({ state: now, doubts }) => doubts.length > 0 && !(now === 'open' && status?.isLive));
  const [shownDoubted, moreDoubted] = useFirst(doubted, PARKED_AT_FIRST, 10);
  const { problems, passedOver } = live.plan;
  const criteria = useMemo(() => criteriaNeeds(specs.data ?? []), [specs.data]);
  const [shownCriteria, moreCriteria] = useFirst(criteria, CRITERIA_AT_FIRST, 10);
  // Before the first run, the heading itself says what to run.
  const canBuild = problems.length === 0 && tasks.some(({ stage }) => stage === 'ready');
  const toBuild = canBuild && status && live.run && commandToBuild(state, status, live.run);
  const isFailing = brokenChecks.length > 0 || criteria.some((need) => need.status === 'failing');
  // A run that needs a person is not counted beside the tasks that it left, or the criteria that it failed on.
  const isRunCounted = status?.needsPerson && !(isFailing && status.phase === 'needs-person');
  const others = [isRunCounted || toBuild, problems.length > 0, passedOver.length > 0].filter(Boolean);
  const count = asks.length + parked.length + doubted.length + criteria.length + brokenChecks.length + others.length;
  const isCalm = live.run !== undefined && isConnected;
  const tone = status?.tone === 'bad' || isFailing ? 'bad' : count > 0 ? 'warn' : isCalm ? 'good' : 'quiet';
  const inShort = count > 0 ? `(${count}) Needs you` : (status?.label ?? NO_RUN);
  useTab(
    `${isConnected ? inShort : 'Not connected'} · ${live.plan.project}`,
    ICON_COLOURS[isConnected ? tone : 'quiet'],
  );
  const firstStep = `Run vralphy ${tasks.length > 0 ? 'build' : 'plan'} in a terminal, and this page follows it.`;
  const heading =
    count > 0
      ? counted(count, 'thing needs you', 'things need you')
      : !isConnected
        ? 'This may be out of date'
        : specs.data || specs.error
          ? 'Nothing needs you'
          : 'Reading the specs…';
  return (
    <section class={`needs ${tone}`} aria-label="Does it need you?">
      <header>
        <h1 aria-live="polite">{live.run || count > 0 ? heading : 'Nothing has run here yet'}</h1>
        <p>
          {status ? [status.message, ...adviceForPage(status)].join(' ') : firstStep}{' '}
          {state.stop && state.landed > 0 && state.header?.workflow === 'build' && (
            <a href={linkTo({ view: 'report' })}>Review what landed</a>
          )}
        </p>
        {canBuild && !live.run && <StartBuild live={live} />}
      </header>
      {problems.length > 0 && (
        <article>
          <h2>
            <Tag tone="bad">The plan has a fault</Tag>
          </h2>
          <p class="said">{listed(problems, 3)}</p>
        </article>
      )}
      {asks.map((ask) => (
        <Waiting key={ask.askId} ask={ask} title={tasks.find(({ id }) => id === ask.taskId)?.title} />
      ))}
      {shownCriteria.map((need) => (
        <CriteriaNeedCard key={`${need.spec} ${need.names}`} {...need} />
      ))}
      {moreCriteria}
      {brokenChecks.map((broken) => (
        <BrokenCheckCard key={broken.check.command} {...broken} />
      ))}
      {shown.map((task) => (
        <article key={task.id}>
          <h2>
            <Tag tone="warn">{task.question === null ? 'Parked' : 'Question'}</Tag>
            <TaskLink id={task.id} title={task.title} />
            {task.holdsUp > 0 && <small>holds up {counted(task.holdsUp, 'task')}</small>}
          </h2>
          <p class="said">{task.question ?? task.blocked}</p>
          <ReopenControls task={task} />
        </article>
      ))}
      {more}
      {shownDoubted.map((task) => (
        <Doubted key={task.id} {...task} />
      ))}
      {moreDoubted}
      {toBuild && (
        <UnfinishedCard tasks={tasks} command={toBuild}>
          {!status.isLive && <StartBuild live={live} />}
        </UnfinishedCard>
      )}
      {passedOver.length > 0 && <PassedOverCard lines={passedOver} />}
    </section>
  );
}

/** Leaves out the commands that the page has buttons for: resuming a live run, reopening parked tasks, and the report. */
function adviceForPage({ isLive, advice }: RunStatus): string[] {
  return isLive ? [] : advice.filter((line) => !line.startsWith(SEE_WHY) && !leadsToReport(line));
}

export function Waiting({ ask: { askId, taskId, text, until }, title }: { ask: Ask; title?: string }) {
  return (
    <article>
      <h2>
        <Tag tone="warn">An agent is waiting</Tag>
        {taskId && <TaskLink id={taskId} title={title} />}
        <small>goes on without you in {duration(until - Date.now())}</small>
      </h2>
      <p class="said">{text}</p>
      <TextForm
        draft={`ask ${askId}`}
        label="Your answer"
        button="Answer"
        actionOf={(answer) => ({ kind: 'answer-ask', askId, text: answer })}
      />
    </article>
  );
}

function Doubted({ id, title, doubts }: TaskCard) {
  const { act, failure } = useAction();
  return (
    <article>
      <h2>
        <Tag tone="warn">Its builder doubts</Tag>
        <TaskLink id={id} title={title} />
      </h2>
      <p class="said">{doubts.join('\n')}</p>
      <div class="buttons">
        <button type="button" onClick={() => act({ kind: 'settle', task: id })}>
          Settle
        </button>
        <small>{HOW_TO_SETTLE}</small>
        {failure}
      </div>
    </article>
  );
}

/** A parked task's answer box, or its retry buttons. */
export function ReopenControls({ task: { id, question, hasParkedWork } }: { task: TaskCard }) {
  const { act, failure } = useAction();
  if (question !== null)
    return (
      <TextForm
        draft={`answer ${id}`}
        label={`Your answer for ${id}`}
        button="Answer"
        actionOf={(text) => ({ kind: 'answer', task: id, text })}
      />
    );
  return (
    <div class="buttons">
      <button type="button" onClick={() => act({ kind: 'retry', task: id, fromParked: false })}>
        Retry
      </button>
      {hasParkedWork && (
        <button type="button" onClick={() => act({ kind: 'retry', task: id, fromParked: true })}>
          Retry from its work
        </button>
      )}
      {failure}
    </div>
  );
}

/** The tab's title and icon say whether the run needs the user, even while the page is out of sight. */
function useTab(title: string, colour: string): void {
  useEffect(() => {
    const icon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6" fill="${colour}"/></svg>`;
    document.title = title;
    document.querySelector('link[rel=icon]')?.setAttribute('href', `data:image/svg+xml,${encodeURIComponent(icon)}`);
  }, [title, colour]);
}
