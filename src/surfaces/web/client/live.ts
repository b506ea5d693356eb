import { useEffect, useMemo, useState } from 'preact/hooks';
import type { PlanOutlook, RunListing } from '../listings.ts';
import { openEvents } from './api.ts';
import { Chronicle } from './chronicle.ts';

const REDRAW_MS = 16;

/** All that the page knows, of the project and of one run. */
export interface Live {
  chronicle: Chronicle;
  plan: PlanOutlook;
  runs: RunListing[];
  run: RunListing | undefined;
}

/** `lost` is being tried again. `refused` is final: the server has another token by now. */
export type Link = 'open' | 'lost' | 'refused';

/** The live run, or else the newest. A revert is a step in reviewing a build, so it does not take the build's place. */
export function runToFollow(runs: readonly RunListing[]): RunListing | undefined {
  const candidates = runs.filter(({ workflow }) => workflow !== 'revert');
  return candidates.find(({ isLive }) => isLive) ?? candidates[0];
}

/** Follows the named run or, with no name, each new one. `live` is `null` until the page has caught up. */
export function useLive(named: string | undefined): { live: Live | null; link: Link } {
  const [live, setLive] = useState<Live | null>(null);
  const [link, setLink] = useState<Link>('open');
  const runId = useMemo(() => {
    const runs = live?.runs ?? [];
    return (runs.find(({ id }) => id === named) ?? runToFollow(runs))?.id;
  }, [named, live?.runs]);

  useEffect(() => {
    const chronicle = new Chronicle();
    const latest: { plan?: PlanOutlook; runs?: RunListing[] } = {};
    let timer: ReturnType<typeof setTimeout> | undefined;
    function redraw() {
      const { plan, runs } = latest;
      timer = undefined;
      if (plan && runs) setLive({ chronicle, plan, runs, run: runs.find(({ id }) => id === runId) });
    }
    // After a dropped connection the browser itself asks for what follows the last id that it saw.
    const events = openEvents({ run: runId, terse: true });
    const on = (name: string, take: (json: string) => unknown) =>
      events.addEventListener(name, ({ data }) => {
        take(data);
        timer ??= setTimeout(redraw, REDRAW_MS);
      });
    on('message', (json) => {
      for (const entry of JSON.parse(json)) chronicle.hear(entry);
    });
    on('plan', (json) => (latest.plan = JSON.parse(json)));
    on('runs', (json) => (latest.runs = JSON.parse(json)));
    events.onopen = () => setLink('open');
    events.onerror = () => setLink(events.readyState === EventSource.CLOSED ? 'refused' : 'lost');
    return () => {
      events.close();
      clearTimeout(timer);
    };
  }, [runId]);

  return { live: live?.run || runId === undefined ? live : null, link };
}
