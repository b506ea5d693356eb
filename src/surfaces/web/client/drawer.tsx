import { useEffect, useState } from 'preact/hooks';
import { moment } from '../../../formats/phrasing.ts';
import type { Attempt } from '../../../journal/history.ts';
import type { TaskRecord } from '../queries.ts';
import { useFetched } from './api.ts';
import { AttemptView, attemptTitle, verdictOn } from './attempt.tsx';
import { Decide } from './decide.tsx';
import type { Live } from './live.ts';
import { isRunning } from './live.ts';
import { Modal } from './modal.tsx';
import { ReopenControls, Waiting } from './needs.tsx';
import { Tag } from './parts.tsx';
import { linkTo, type Route } from './route.ts';
import { STAGES, type StagedTask } from './task-stages.ts';

/** The panel for one task, or for one pass or iteration. */
export function Drawer({
  live,
  tasks,
  route,
  version,
}: {
  live: Live;
  tasks: readonly StagedTask[];
  route: Route;
  version: number;
}) {
  const [chosen, choose] = useState(Number(route.attempt));
  const attempts = live.history.attempts.filter(({ task, seq }) =>
    route.task ? (task?.group ?? [task?.id]).includes(route.task) : seq === chosen,
  );
  const attempt = attempts.find(({ seq }) => seq === chosen) ?? attempts.at(-1);
  const task = tasks.find(({ id }) => id === route.task);
  const isLive = isRunning(live);
  const asks = isLive && task ? live.history.state.asks.filter(({ taskId }) => taskId === task.id) : [];
  const nameOf = (one: Attempt) => attemptTitle(one.task, one.number, live.history.state);
  const title = (
    <>
      <b>{route.task ?? (attempt && nameOf(attempt))}</b> {task?.title ?? attempt?.task?.title}{' '}
      {task && <Tag tone={STAGES[task.stage].tone}>{STAGES[task.stage].label}</Tag>}
    </>
  );
  return (
    <Modal kind="drawer" title={title} onClose={() => location.replace(linkTo({}))}>
      {task && (
        <InThePlan
          task={task}
          tasks={tasks}
          run={live.run?.id}
          version={version}
          isTriedHere={attempts.length > 0 || isLive}
        />
      )}
      {task?.stage === 'parked' && <ReopenControls task={task} />}
      {asks.map((ask) => (
        <Waiting key={ask.askId} ask={ask} />
      ))}

      {attempts.length > 1 && (
        <div class="buttons" role="group" aria-label="Attempts">
          {attempts.map((one) => (
            <button key={one.seq} type="button" aria-pressed={one === attempt} onClick={() => choose(one.seq)}>
              <i class={`dot ${verdictOn(one, isLive).tone}`} />
              {nameOf(one)}
            </button>
          ))}
        </div>
      )}
      {attempt && live.run ? (
        <AttemptView key={attempt.seq} run={live.run.id} attempt={attempt} isLive={isLive} />
      ) : (
        <p class="empty">{task ? 'This run has not tried it.' : 'Neither the plan nor this run has that.'}</p>
      )}
    </Modal>
  );
}

interface InThePlanProps {
  task: StagedTask;
  tasks: readonly StagedTask[];
  run: string | undefined;
  version: number;
  /** The run on screen has tried the task, or still may. */
  isTriedHere: boolean;
}

function InThePlan({ task: { id, stage }, tasks, run, version, isTriedHere }: InThePlanProps) {
  const { data } = useFetched<TaskRecord>(`tasks/${encodeURIComponent(id)}`, { run }, version);
  const { source = '', history = [], reverted = [] } = data ?? {};
  const notes = source.split('\n').slice(1).join('\n').trimEnd();
  const elsewhere = new Map(history.filter((outcome) => outcome.run !== run).map((outcome) => [outcome.run, outcome]));
  const landing = history.findLast((outcome) => outcome.type === 'landed' && outcome.run === run);
  const wasReverted = (outcome: TaskRecord['history'][number] | undefined) =>
    outcome?.type === 'landed' && reverted.includes(outcome.commit);
  const lastRun = history.at(-1)?.run;
  // A link from elsewhere names only the task, whose evidence is in the run that last tried it.
  useEffect(() => {
    if (!isTriedHere && lastRun !== undefined && lastRun !== run) location.replace(linkTo({ run: lastRun, task: id }));
  }, [isTriedHere, lastRun]);
  return (
    <>
      <div class="plan-lines">
        <pre class="notes">{notes.replace(/^ {2}/gm, '')}</pre>
        {wasReverted(landing) ? (
          <Tag tone="warn">This work was reverted</Tag>
        ) : (
          stage === 'done' && landing && <Decide task={id} isAccepted={data?.isAccepted === true} tasks={tasks} />
        )}
      </div>
      {elsewhere.size > 0 && (
        <p class="buttons">
          <small>In other runs:</small>
          {[...elsewhere.values()].map((outcome) => (
            <a key={outcome.run} href={linkTo({ run: outcome.run, task: id })}>
              {wasReverted(outcome) ? 'reverted' : outcome.type} {moment(outcome.at)}
            </a>
          ))}
        </p>
      )}
    </>
  );
}
