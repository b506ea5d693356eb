import { useEffect, useMemo, useState } from 'preact/hooks';
import { type Headline, headlineOf } from '../../../journal/headlines.ts';
import { RunHistory } from '../../../journal/history.ts';
import { type RunStatus, runStatus } from '../../../journal/status.ts';
import type { JournalEntry } from '../../../kernel/events.ts';
import type { PlanListing, RunListing } from '../listings.ts';
import { openEvents } from './api.ts';

const REDRAW_MS = 16;
/** The server sends something every two seconds. */
const LONGEST_SILENCE_MS = 8000;
const HEADLINES_KEPT = 60;

export type RecentEvent = Headline & Pick<JournalEntry, 'seq' | 'at'>;

/** All that the page knows, of the project and of one run. */
export interface Live {
  history: RunHistory;
  /** Newest first. */
  recent: RecentEvent[];
  plan: PlanListing;
  /** It changes whenever the criteria or their evidence may have. */
  specsStamp: string;
  runs: RunListing[];
  run: RunListing | undefined;
}

/** A `lost` connection is tried again. A `refused` one is not: the server has restarted, with another token. */
export type Connection = 'open' | 'lost' | 'refused';

/** `null` when there has been no run. */
export function statusOf({ run, history, plan }: Live): RunStatus | null {
  return run ? runStatus(history.state, { ...run, tasks: plan.counts }) : null;
}

export function isRunning(live: Live): boolean {
  return statusOf(live)?.isLive === true;
}

/** The live run, or else the newest. A revert or a merge is a step in reviewing a build, so it does not take the build's place. */
export function runToFollow(runs: readonly RunListing[]): RunListing | undefined {
  const candidates = runs.filter(({ workflow }) => workflow !== 'revert' && workflow !== 'merge');
  return candidates.find(({ isLive }) => isLive) ?? candidates[0];
}

/** Follows the named run or, with no name, each new one. `live` is `null` until the page has caught up. */
export function useLive(named: string | undefined): { live: Live | null; connection: Connection } {
  const [live, setLive] = useState<Live | null>(null);
  const [connection, setConnection] = useState<Connection>('open');
  const runId = useMemo(() => {
    const runs = live?.runs ?? [];
    return (runs.find(({ id }) => id === named) ?? runToFollow(runs))?.id;
  }, [named, live?.runs]);

  useEffect(() => {
    const history = new RunHistory();
    let recent: RecentEvent[] = [];
    function add(entry: JournalEntry) {
      history.add(entry);
      const headline = headlineOf(entry, history.state);
      if (headline) recent = [{ ...headline, seq: entry.seq, at: entry.at }, ...recent.slice(0, HEADLINES_KEPT - 1)];
    }
    const latest: { plan?: PlanListing; runs?: RunListing[]; specsStamp: string } = { specsStamp: '' };
    let timer: ReturnType<typeof setTimeout> | undefined;
    function redraw() {
      const { plan, runs, specsStamp } = latest;
      timer = undefined;
      if (plan && runs) setLive({ history, recent, plan, specsStamp, runs, run: runs.find(({ id }) => id === runId) });
    }
    // After a dropped connection the browser itself asks for what follows the last id that it saw.
    const events = openEvents({ run: runId, batch: true });
    const on = (name: string, take: (json: string) => unknown) =>
      events.addEventListener(name, ({ data }) => {
        take(data);
        timer ??= setTimeout(redraw, REDRAW_MS);
      });
    on('message', (json) => {
      for (const entry of JSON.parse(json)) add(entry);
    });
    on('plan', (json) => (latest.plan = JSON.parse(json)));
    on('specs', (json) => (latest.specsStamp = JSON.parse(json)));
    on('runs', (json) => (latest.runs = JSON.parse(json)));
    let silence: ReturnType<typeof setTimeout> | undefined;
    function hear() {
      setConnection('open');
      clearTimeout(silence);
      silence = setTimeout(() => setConnection((now) => (now === 'open' ? 'lost' : now)), LONGEST_SILENCE_MS);
    }
    events.addEventListener('alive', hear);
    events.onopen = hear;
    events.onerror = () => setConnection(events.readyState === EventSource.CLOSED ? 'refused' : 'lost');
    return () => {
      events.close();
      clearTimeout(timer);
      clearTimeout(silence);
    };
  }, [runId]);

  return { live: live?.run || runId === undefined ? live : null, connection };
}
