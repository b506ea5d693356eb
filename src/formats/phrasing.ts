// How a run's times, costs and steps are written, the same in every view.

import type { TaskRef } from '../kernel/events.ts';
import type { RunState, Spending } from '../kernel/state.ts';
import { joined, type Part } from './wording.ts';

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const two = (value: number) => String(value).padStart(2, '0');
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m${seconds % 60 > 0 ? `${two(seconds % 60)}s` : ''}`;
  const minutes = Math.floor(seconds / 60) % 60;
  return `${Math.floor(seconds / 3600)}h${minutes > 0 ? `${two(minutes)}m` : ''}`;
}

/** A time as JSON gives it. */
export function timestamp(epochMs: number): string {
  return new Date(epochMs).toISOString();
}

function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

export function tokens(count: number): string {
  const [unit, size] = count >= 1e6 ? ['M', 1e6] : count >= 1e3 ? ['k', 1e3] : ['', 1];
  return `${Number((count / size).toPrecision(3))}${unit} tokens`;
}

/** Dollars where they are known, else tokens. Unknown is never shown as zero, and no calls are not shown at all. */
export function spending({ usd, tokens: count, calls, callsWithoutCost }: Spending): string {
  if (calls === 0) return '';
  if (callsWithoutCost === 0) return dollars(usd);
  if (callsWithoutCost < calls && usd > 0) return `at least ${dollars(usd)}`;
  return count > 0 ? tokens(count) : 'cost unknown';
}

export function dotted(...parts: Part[]): string {
  return joined(' · ', parts);
}

export function timeOfDay(epochMs: number): string {
  return new Date(epochMs).toTimeString().slice(0, 5);
}

export function dayAndTime(epochMs: number): string {
  return `${new Date(epochMs).toDateString().slice(4, 10)} ${timeOfDay(epochMs)}`;
}

/** The time of day, with the date too when it is about a day or more from now. */
export function moment(epochMs: number, now = Date.now()): string {
  return Math.abs(epochMs - now) < 23 * 3_600_000 ? timeOfDay(epochMs) : dayAndTime(epochMs);
}

/** The word for one step of this kind of run. */
export function stepOf({ header }: Pick<RunState, 'header'>): string {
  if (header?.workflow === 'verify') return 'spec';
  return header?.free ? 'iteration' : header?.workflow === 'plan' ? 'pass' : 'task';
}

/** `attempt 2` at a task, and otherwise `pass 2` or `iteration 2`. */
export function attemptName({ task, attempt }: { task: TaskRef | null; attempt: number }, state: RunState): string {
  return `${task ? 'attempt' : stepOf(state)} ${attempt}`;
}
