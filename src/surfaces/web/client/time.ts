import { useEffect, useState } from 'preact/hooks';

/** Counts up, and so redraws, at that interval for as long as `isOn`. */
export function useTicks(isOn: boolean, everyMs: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = isOn ? setInterval(() => setTicks((count) => count + 1), everyMs) : undefined;
    return () => clearInterval(timer);
  }, [isOn, everyMs]);
  return ticks;
}
