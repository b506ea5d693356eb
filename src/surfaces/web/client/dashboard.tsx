import { useMemo, useState } from 'preact/hooks';
import type { BrokenCheck, SpecTrace } from '../../../features/report/model.ts';
import { moment } from '../../../formats/phrasing.ts';
import { ActionContext, type Result, Toast } from './actions.tsx';
import { type Fetched, useFetched } from './api.ts';
import { Board, Recent } from './board.tsx';
import { UnsentDrafts } from './drafts.tsx';
import { Drawer } from './drawer.tsx';
import { Figures } from './figures.tsx';
import { Graph } from './graph.tsx';
import { type Connection, isRunning, type Live, runToFollow, statusOf, useLive } from './live.ts';
import { Needs } from './needs.tsx';
import { useTicks } from './parts.tsx';
import { ReportView } from './report.tsx';
import { linkTo, type Route, useRoute } from './route.ts';
import { Runs } from './runs.tsx';
import { Specs } from './specs.tsx';
import { type StagedTask, useStaged } from './task-stages.ts';
import { Timeline } from './timeline.tsx';
import { TopBar } from './top-bar.tsx';

const VIEWS = { board: 'Board', graph: 'Graph', specs: 'Specs', report: 'Report', runs: 'Runs' };

const CONNECTION_PROBLEMS: Record<Exclude<Connection, 'open'>, string> = {
  lost: 'The connection is lost, so this may be out of date. Trying again: is vralphy web still running?',
  refused: 'The dashboard no longer accepts this page. Open the address that vralphy web printed last.',
};

export function Dashboard() {
  const route = useRoute();
  const { live, connection } = useLive(route.run);
  return (
    <>
      {connection !== 'open' && (
        <p class="banner bad" role="alert">
          {CONNECTION_PROBLEMS[connection]}
        </p>
      )}
      {live ? (
        <Page live={live} route={route} isConnected={connection === 'open'} />
      ) : (
        <p class="loading empty">Loading…</p>
      )}
    </>
  );
}

function Page({ live, route, isConnected }: { live: Live; route: Route; isConnected: boolean }) {
  const [result, setResult] = useState<Result>({ text: '' });

  useTicks(isConnected && isRunning(live), 1000);
  const tasks = useStaged(live);
  const actionContext = useMemo(() => ({ run: live.run?.id, onDone: setResult }), [live.run?.id]);
  const status = statusOf(live);
  /** The specs and the report are fetched again when a task or the evidence changes, and when the run pauses or ends. */
  const version = useMemo(
    () => performance.now(),
    [tasks, live.specsStamp, isRunning(live), live.history.state.isPaused],
  );
  const specs = useFetched<SpecTrace[]>('specs', { run: live.run?.id }, version);
  const brokenChecks = useFetched<BrokenCheck[]>('broken-checks', { run: live.run?.id }, version).data ?? [];
  const firstView = live.run?.workflow === 'verify' ? 'specs' : 'board';
  const view = route.view && Object.hasOwn(VIEWS, route.view) ? route.view : firstView;
  return (
    <ActionContext.Provider value={actionContext}>
      <TopBar live={live} status={status} isConnected={isConnected} />
      <main class={isConnected ? undefined : 'stale'}>
        <OtherRun live={live} named={route.run} />
        <Needs
          live={live}
          tasks={tasks}
          specs={specs}
          brokenChecks={brokenChecks}
          status={status}
          isConnected={isConnected}
        />
        <UnsentDrafts />
        {status && <Figures live={live} tasks={tasks} status={status} />}
        <nav class="tabs" aria-label="Views">
          {Object.entries(VIEWS).map(([name, label]) => (
            <a key={name} href={linkTo({ view: name })} aria-current={name === view ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <View key={live.run?.id} name={view} live={live} tasks={tasks} specs={specs} version={version} />
      </main>
      {(route.task ?? route.attempt) && (
        <Drawer key={`${live.run?.id} ${route.task}`} live={live} tasks={tasks} route={route} version={version} />
      )}
      <Toast result={result} />
    </ActionContext.Provider>
  );
}

interface ViewProps {
  name: string;
  live: Live;
  tasks: readonly StagedTask[];
  specs: Fetched<SpecTrace[]>;
  version: number;
}

function View({ name, live, tasks, specs, version }: ViewProps) {
  const { run, history } = live;
  const hasBoard = !history.state.header?.free && !(run?.workflow === 'verify' && tasks.length === 0);
  const board = useMemo(() => <Board tasks={tasks} />, [tasks]);
  switch (name) {
    case 'graph':
      return <Graph tasks={tasks} />;
    case 'specs':
      return <Specs live={live} specs={specs} />;
    case 'report':
      return <ReportView run={run} cards={tasks} version={version} />;
    case 'runs':
      return <Runs live={live} />;
    default:
      return (
        <>
          <Timeline live={live} />
          <div class={hasBoard ? 'board-and-recent' : undefined}>
            {hasBoard && board}
            <Recent headlines={live.recent} />
          </div>
        </>
      );
  }
}

/** A banner for when an older run is on screen, or the run that was asked for no longer exists. */
function OtherRun({ live: { run, runs }, named }: { live: Live; named: string | undefined }) {
  const isGone = named !== undefined && !runs.some(({ id }) => id === named);
  if (!isGone && (named === undefined || !run || run === runToFollow(runs))) return null;
  return (
    <p class="banner quiet">
      {isGone || !run
        ? 'That run is not kept here.'
        : `This is the run of ${moment(run.startedAt)}, with the plan as it is now.`}{' '}
      {runToFollow(runs)?.isLive && 'Another run is going on, and may need you. '}
      <a href={linkTo({ run: undefined })}>Follow the newest</a>
    </p>
  );
}
