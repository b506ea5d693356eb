import type { Setup } from '../config/setup.ts';
import { Meter } from '../kernel/meter.ts';
import { systemClock } from '../system/clock.ts';

/** Holds a run to the limits in the settings. With `maxMs`, the run also ends after that long. */
export function createMeter({ settings }: Setup, attempts: number | null, maxMs = 0): Meter {
  const { budget = null, maxTokens = null, maxUsage, until } = settings;
  const deadlines = [...(until ? [nextTime(until)] : []), ...(maxMs ? [Date.now() + maxMs] : [])];
  const limits = {
    attempts,
    usd: budget,
    tokens: maxTokens,
    usage: maxUsage,
    until: deadlines.length > 0 ? Math.min(...deadlines) : null,
  };
  return new Meter(limits, systemClock);
}

/** When the local clock next shows this time. */
function nextTime(time: string): number {
  const [hour, minute] = time.split(':').map(Number);
  const now = new Date();
  const on = (days: number) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() + days, hour, minute).getTime();
  return on(0) > now.getTime() ? on(0) : on(1);
}
