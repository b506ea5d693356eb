import { useEffect, useState } from 'preact/hooks';

const TIME = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });

/** The time of day, with the date unless it is today's. */
export function moment(at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  return isToday ? TIME.format(at) : `${DAY.format(at)} ${TIME.format(at)}`;
}

/** Counts up, and so redraws, at that interval for as long as `isOn`. */
export function useTicks(isOn: boolean, everyMs: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = isOn ? setInterval(() => setTicks((count) => count + 1), everyMs) : undefined;
    return () => clearInterval(timer);
  }, [isOn, everyMs]);
  return ticks;
}
