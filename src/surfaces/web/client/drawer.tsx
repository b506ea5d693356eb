import { useState } from 'preact/hooks';
import { moment } from '../../../formats/phrasing.ts';
import type { Attempt } from '../../../journal/history.ts';
import type { TaskRecord } from '../queries.ts';
import { useFetched } from './api.ts';
import { AttemptView, attemptTitle, verdictOn } from './attempt.tsx';
import { Decide } from './decide.tsx';
import type { Live } from './live.ts';
import { isRunning } from './live.ts';
import { Modal } from './modal.tsx';
import { ReopenControls } from './needs.tsx';
import { Tag } from './parts.tsx';
import { linkTo, type Route } from './route.ts';
import { STAGES, type StagedTask } from './task-stages.ts';

/** The panel for one task, or for one pass or iteration. */
export function Drawer({ live, tasks, route }: { live: Live; tasks: readonly StagedTask[]; route: Route }) {
  const [chosen, choose] = useState(Number(route.attempt));
  const attempts = live.history.attempts.filter(({ task, seq }) =>
    route.task ? task?.id === route.task : seq === chosen,
  );
  const attempt = attempts.find(({ seq }) => seq === chosen) ?? attempts.at(-1);
  const task = tasks.find(({ id }) => id === route.task);
  const isLive = isRunning(live);
  const nameOf = (one: Attempt) => attemptTitle(one.task, one.number, live.history.state);
  const title = (
    <>
      <b>{route.task ?? (attempt && nameOf(attempt))}</b> {task?.title ?? attempt?.task?.title}{' '}
      {task && <Tag tone={STAGES[task.stage].tone}>{STAGES[task.stage].label}</Tag>}
    </>
  );
  return (
    <Modal kind="drawer" title={title} onClose={() => location.assign(linkTo({}))}>
      {task && <InThePlan task={task} run={live.run?.id} />}
      {task?.stage === 'parked' && <ReopenControls live={live} task={task} />}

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

function InThePlan({ task: { id, stage }, run }: { task: StagedTask; run: string | undefined }) {
  const { data } = useFetched<TaskRecord>(`tasks/${encodeURIComponent(id)}`, { run }, stage);
  const notes = data?.source.split('\n').slice(1).join('\n').trimEnd();
  const elsewhere = new Map(
    data?.history.filter((outcome) => outcome.run !== run).map((outcome) => [outcome.run, outcome]),
  );
  return (
    <>
      <div class="plan-lines">
        <pre class="notes">{notes?.replace(/^ {2}/gm, '')}</pre>
        {stage === 'done' && data?.history.some((outcome) => outcome.type === 'landed' && outcome.run === run) && (
          <Decide task={id} isAccepted={data.isAccepted} />
        )}
      </div>
      {elsewhere.size > 0 && (
        <p class="buttons">
          <small>In other runs:</small>
          {[...elsewhere.values()].map((outcome) => (
            <a key={outcome.run} href={linkTo({ run: outcome.run, task: id })}>
              {outcome.type} {moment(outcome.at)}
            </a>
          ))}
        </p>
      )}
    </>
  );
}
