import { useMemo, useState } from 'preact/hooks';
import { dotted, duration, moment } from '../../../formats/phrasing.ts';
import type { Attempt, RunHistory } from '../../../journal/history.ts';
import type { ExamInProgress } from '../../../kernel/exams.ts';
import { workInProgress } from '../../../kernel/state.ts';
import { attemptTitle, verdictOn } from './attempt.tsx';
import type { Live } from './live.ts';
import { isRunning } from './live.ts';
import { TaskLink } from './parts.tsx';
import { linkTo } from './route.ts';

const QUIET_MS = 60_000;
const CLOCK_TIMES_FROM_MS = 600_000;
const SHORTEST_AXIS_MS = 20_000;
/** The axis grows in steps, so that bars stand still in between. */
const GROWTH = 1.2;
const NARROWEST_LABELLED = 0.02;
const RANGES = { 'Whole run': Number.POSITIVE_INFINITY, 'Last hour': 3_600_000, 'Last 10 minutes': 600_000 };

interface Axis {
  from: number;
  ms: number;
}

/** A row for each worker: what it is doing now, and a timeline of its attempts. */
export function Timeline({ live }: { live: Live }) {
  const { history } = live;
  const { header, work, startedAt, lastEventAt } = history.state;
  const [range, setRange] = useState(Number.POSITIVE_INFINITY);
  if (!header) return null;
  const isLive = isRunning(live);
  const end = isLive ? Date.now() : lastEventAt;
  const axis = axisFor(startedAt, end, range, isLive);
  const markAt = (at: number) => (axis.ms < CLOCK_TIMES_FROM_MS ? duration(at - startedAt) : moment(at));
  const ranges = Object.entries(RANGES).filter(([, ms]) => !Number.isFinite(ms) || ms < end - startedAt);
  return (
    <section class={isLive ? 'timeline panel' : 'timeline panel ended'} aria-label="Workers">
      <header class="worker">
        <h2>
          {isLive ? 'Workers' : 'Timeline'}
          {ranges.length > 1 && (
            <select aria-label="Span of the timeline" onChange={(event) => setRange(Number(event.currentTarget.value))}>
              {ranges.map(([name, ms]) => (
                <option key={name} value={ms}>
                  {name}
                </option>
              ))}
            </select>
          )}
        </h2>
        <div class="axis" aria-hidden="true">
          {[0, 1, 2, 3].map((quarter) => (
            <span key={quarter}>{markAt(axis.from + (axis.ms * quarter) / 4)}</span>
          ))}
        </div>
      </header>
      {Array.from({ length: Math.max(header.workers ?? 1, ...Object.keys(work).map(Number)) }, (_, index) => (
        <div key={index} class="worker">
          {isLive ? <CurrentWork history={history} worker={index + 1} /> : <small>Worker {index + 1}</small>}
          <Track history={history} worker={index + 1} axis={axis} end={end} isLive={isLive} />
        </div>
      ))}
    </section>
  );
}

function axisFor(start: number, end: number, range: number, isLive: boolean): Axis {
  const elapsed = Math.max(end - start, 1);
  if (elapsed > range) return { from: Math.ceil(end / (range / 10)) * (range / 10) - range, ms: range };
  const steps = Math.max(0, Math.ceil(Math.log(elapsed / SHORTEST_AXIS_MS) / Math.log(GROWTH)));
  return { from: start, ms: isLive ? SHORTEST_AXIS_MS * GROWTH ** steps : elapsed };
}

function CurrentWork({ history: { state }, worker }: { history: RunHistory; worker: number }) {
  const work = state.work[worker];
  if (!work?.inProgress) {
    const exam = state.exams.find((one) => (one.worker ?? 1) === worker);
    if (exam) return <Examining {...exam} />;
    const isAlone = worker === 1 && workInProgress(state).length === 0;
    return <p class="doing idle">{state.isPaused ? 'Paused' : (isAlone && state.activity) || 'Idle'}</p>;
  }
  const { task, attempt, startedAt, lastEventAt, activity } = work;
  const quietMs = Date.now() - lastEventAt;
  return (
    <div class="doing">
      {task ? <TaskLink {...task} /> : <b>{attemptTitle(null, attempt, state)}</b>}
      <small>{dotted(task && attempt > 1 && `attempt ${attempt}`, duration(Date.now() - startedAt))}</small>
      <code title={activity ?? ''}>{activity ?? 'starting'}</code>
      <small class="warn toned">{quietMs > QUIET_MS && `quiet for ${duration(quietMs)}`}</small>
    </div>
  );
}

function Examining({ spec, startedAt, activity }: ExamInProgress) {
  return (
    <div class="doing">
      <b>Examining {spec}</b>
      <small>{duration(Date.now() - startedAt)}</small>
      <code title={activity ?? ''}>{activity ?? 'starting'}</code>
    </div>
  );
}

interface TrackProps {
  history: RunHistory;
  worker: number;
  axis: Axis;
  end: number;
  isLive: boolean;
}

function Track({ history, worker, axis, end, isLive }: TrackProps) {
  const own = history.attempts.filter((attempt) => attempt.worker === worker);
  const last = own.at(-1);
  function bar(attempt: Attempt) {
    const to = attempt.endedAt ?? end;
    const name = attemptTitle(attempt.task, attempt.number, history.state);
    return (
      to > axis.from && <Bar key={attempt.seq} attempt={attempt} name={name} isLive={isLive} axis={axis} to={to} />
    );
  }
  // Only the last bar can still grow, so the others are not drawn again each second.
  const earlier = useMemo(() => own.slice(0, -1).map(bar), [last, axis.from, axis.ms]);
  return (
    <div class="track">
      {earlier}
      {last && bar(last)}
      {history.programs
        .filter(
          ({ start, examined, endedAt }) =>
            examined &&
            start.type === 'agent-started' &&
            (start.worker ?? 1) === worker &&
            (endedAt ?? end) > axis.from,
        )
        .map(({ start, examined, endedAt }) => (
          <div key={start.seq} class="slot" style={placed(start.at, endedAt ?? end, axis)}>
            <a
              href={linkTo({ view: 'specs' })}
              class="bar quiet"
              title={`Exam of ${examined}`}
              aria-label={`Exam of ${examined}`}
            />
          </div>
        ))}
      {history.waits
        .filter((wait) => wait.worker === worker && wait.to > axis.from)
        .map(({ from, to, why }) => (
          <i key={from} class="wait" title={`Waiting: ${why}`} style={placed(from, Math.min(to, end), axis)} />
        ))}
    </div>
  );
}

interface BarProps {
  attempt: Attempt;
  name: string;
  axis: Axis;
  to: number;
  isLive: boolean;
}

function Bar({ attempt, name, axis, to, isLive }: BarProps) {
  const { task, seq, startedAt: from, number } = attempt;
  const { label, tone } = verdictOn(attempt, isLive);
  const title = dotted(task && `${task.id} ${task.title}`, name, label, duration(to - from));
  // Tab skips a task's bars, since the board reaches the same tasks in far fewer presses.
  const link = { href: linkTo({ task: task?.id, attempt: String(seq) }), tabIndex: task ? -1 : 0 };
  return (
    <div class="slot" style={placed(from, to, axis)}>
      <a {...link} class={`bar ${tone}`} title={title} aria-label={title}>
        {(to - from) / axis.ms > NARROWEST_LABELLED && <span>{task?.id ?? number}</span>}
      </a>
    </div>
  );
}

function placed(from: number, to: number, axis: Axis) {
  const start = Math.max(from, axis.from);
  return { left: `${(100 * (start - axis.from)) / axis.ms}%`, width: `${(100 * (to - start)) / axis.ms}%` };
}
