import type { ComponentChildren } from 'preact';
import { dotted, duration, moment, tokens } from '../../../formats/phrasing.ts';
import { counted, listed } from '../../../formats/wording.ts';
import { countsText, progressText, type RunStatus } from '../../../journal/status.ts';
import type { TaskCounts } from '../../../kernel/events.ts';
import { countOutcomes } from '../../../kernel/exams.ts';
import { type RunState, testCountOf } from '../../../kernel/state.ts';
import type { Live } from './live.ts';
import { Meter } from './parts.tsx';
import type { StagedTask } from './task-stages.ts';

const NEARLY_SPENT = 0.8;

interface Props {
  live: Live;
  tasks: readonly StagedTask[];
  status: RunStatus;
}

export function Figures({ live, tasks, status }: Props) {
  const { state } = live.history;
  const { header, startedAt, lastEventAt } = state;
  if (!header) return null;
  const { until } = header.limits;
  const isVerify = header.workflow === 'verify';
  return (
    <dl class="figures">
      {header.free ? (
        <Figure
          name="Iterations"
          value={state.iterations.ended}
          note={dotted(`${state.iterations.failed} failed`, counted(state.iterations.commits, 'commit'))}
        />
      ) : isVerify ? (
        <Criteria state={state} />
      ) : (
        <Progress counts={live.plan.counts} working={tasks.filter(({ stage }) => stage === 'working').length} />
      )}
      <Cost state={state} status={status} />
      <Figure
        name="Time"
        value={duration((status.isLive ? Date.now() : lastEventAt) - startedAt)}
        note={dotted(`from ${moment(startedAt)}`, until !== null && `stops at ${moment(until)}`)}
      />
      {!isVerify && <Checks state={state} />}
    </dl>
  );
}

interface FigureProps {
  name: string;
  value: ComponentChildren;
  of?: string | false;
  note: string;
  children?: ComponentChildren;
}

function Figure({ name, value, of, note, children }: FigureProps) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <b>{value}</b> {of}
        {children}
        <small title={note}>{note}</small>
      </dd>
    </div>
  );
}

function Progress({ counts, working }: { counts: TaskCounts; working: number }) {
  const { done, blocked: parked, open } = counts;
  const total = done + parked + open;
  const note = countsText(counts) + (working > 0 ? ` (${working} in progress)` : '');
  return (
    <Figure name="Tasks done" value={done} of={`of ${total}`} note={note}>
      <Meter
        label={note}
        whole={total}
        parts={[
          ['good', done],
          ['busy', working],
          ['warn', parked],
        ]}
      />
    </Figure>
  );
}

function Criteria({ state }: { state: RunState }) {
  const { proven, failing, unproven, look } = countOutcomes(state.scenarios);
  const total = proven + failing + unproven + look;
  const note = progressText(state);
  return (
    <Figure name="Criteria proven" value={proven} of={`of ${total}`} note={note}>
      <Meter
        label={note}
        whole={total}
        parts={[
          ['good', proven],
          ['bad', failing],
          ['warn', unproven + look],
        ]}
      />
    </Figure>
  );
}

function Cost({ state: { spent, header }, status: { spent: soFar, cost } }: { state: RunState; status: RunStatus }) {
  const { usd = null, tokens: mostTokens = null } = header?.limits ?? {};
  const share = Math.max(usd ? soFar.usd / usd : 0, mostTokens ? soFar.tokens / mostTokens : 0);
  const budget = dotted(usd !== null && `$${usd}`, mostTokens !== null && tokens(mostTokens));
  const note = dotted(
    counted(spent.calls, 'engine call'),
    soFar.tokens > 0 && tokens(soFar.tokens),
    !budget && 'no budget',
  );
  return (
    <Figure name="Cost" value={cost || 'None yet'} of={budget && `of ${budget}`} note={note}>
      {budget && (
        <Meter
          label={`${Math.round(share * 100)}% of the budget`}
          whole={1}
          parts={[[share < NEARLY_SPENT ? 'busy' : 'warn', share]]}
        />
      )}
    </Figure>
  );
}

function Checks({ state }: { state: RunState }) {
  const { failing, acceptedFailures, header } = state;
  const tests = testCountOf(state);
  if (failing?.length)
    return <Figure name="Checks" value={<span class="bad toned">Red</span>} note={listed(failing)} />;
  const note = dotted(
    tests !== null && counted(tests, 'test'),
    acceptedFailures.length > 0 && counted(acceptedFailures.length, 'accepted failure'),
    listed(header?.checks ?? []) || 'none are set up',
  );
  return <Figure name="Checks" value={failing ? <span class="good toned">Green</span> : 'None ran'} note={note} />;
}
