import type { ComponentChildren } from 'preact';
import { dotted, duration, moment, spending, tokens } from '../../../formats/phrasing.ts';
import { counted, listed } from '../../../formats/wording.ts';
import { type RunState, spentSoFar, testCountOf } from '../../../kernel/state.ts';
import type { Live } from './live.ts';
import { Meter } from './parts.tsx';
import { isRunning, type StagedTask, type TaskStage } from './task-stages.ts';

const NEARLY_SPENT = 0.8;

export function Figures({ live, tasks }: { live: Live; tasks: readonly StagedTask[] }) {
  const { state } = live.chronicle;
  const { header, startedAt, lastEventAt } = state;
  if (!header) return null;
  const { until } = header.limits;
  return (
    <dl class="figures">
      {header.free ? (
        <Figure
          name="Iterations"
          value={state.iterations.ended}
          note={dotted(`${state.iterations.failed} failed`, counted(state.iterations.commits, 'commit'))}
        />
      ) : (
        <Progress tasks={tasks} />
      )}
      <Cost live={live} />
      <Figure
        name="Time"
        value={duration((isRunning(live) ? Date.now() : lastEventAt) - startedAt)}
        note={dotted(`from ${moment(startedAt)}`, until !== null && `stops at ${moment(until)}`)}
      />
      <Checks state={state} />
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

function Progress({ tasks }: { tasks: readonly StagedTask[] }) {
  const count = (wanted: TaskStage) => tasks.filter(({ stage }) => stage === wanted).length;
  const [done, working, parked] = [count('done'), count('working'), count('parked')];
  const left = tasks.length - done - working - parked;
  const note = dotted(working > 0 && `${working} in hand`, parked > 0 && `${parked} parked`, `${left} left`);
  return (
    <Figure name="Tasks done" value={done} of={`of ${tasks.length}`} note={note}>
      <Meter
        label={note}
        whole={tasks.length}
        parts={[
          ['good', done],
          ['busy', working],
          ['warn', parked],
        ]}
      />
    </Figure>
  );
}

function Cost({ live }: { live: Live }) {
  const { spent, header } = live.chronicle.state;
  const soFar = isRunning(live) ? spentSoFar(live.chronicle.state) : spent;
  const { usd = null, tokens: mostTokens = null } = header?.limits ?? {};
  const share = Math.max(usd ? soFar.usd / usd : 0, mostTokens ? soFar.tokens / mostTokens : 0);
  const budget = dotted(usd !== null && `$${usd}`, mostTokens !== null && tokens(mostTokens));
  const note = dotted(
    counted(spent.calls, 'engine call'),
    soFar.tokens > 0 && tokens(soFar.tokens),
    !budget && 'no budget',
  );
  return (
    <Figure name="Cost" value={spending(soFar) || 'None yet'} of={budget && `of ${budget}`} note={note}>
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
