// A run's pulse file records when the run was last alive. It is empty while the run lives.

import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { bestEffort } from '../errors.ts';

export const PULSE_MS = 3000;
export const ENDED = 'ended';

/**
 * The latest time at which the run can have been alive, on the clock of files' `mtimeMs`: exact if its end was
 * recorded, else (after a power cut) the time at which the next pulse was due.
 */
export function lastSignOfLife(pulseFile: string): { at: number; isExact: boolean } | null {
  try {
    const isExact = readFileSync(pulseFile, 'utf8').startsWith(ENDED);
    return { at: statSync(pulseFile).mtimeMs + (isExact ? 0 : PULSE_MS), isExact };
  } catch {
    return null;
  }
}

/** A missed pulse only makes more of the agent's edits look like the user's, which is the safe mistake. */
export function writePulse(pulseFile: string, text: string): void {
  bestEffort(() => mkdirSync(dirname(pulseFile), { recursive: true }));
  bestEffort(() => writeFileSync(pulseFile, text));
}
