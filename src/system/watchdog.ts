// Invariant: a run's processes do not outlive vralphy, however it dies. The watchdog is a shell that reads a pipe from
// vralphy, and acts when that pipe closes. The pulse file records when the run was last alive.

import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bestEffort } from '../errors.ts';
import { startInBackground } from './background.ts';
import { watchGroups } from './processes/running-groups.ts';

const PULSE_MS = 3000;
/** The pulse file is empty while the run lives. */
const ENDED = 'ended';

// Each line on stdin lists the process groups that are running. Shell built-ins kill them and record the time at once.
// Only then does the reaper start, a Node program that ends the processes that had left those groups.
const WATCHDOG = `
pulse=$1; shift; groups=
while read -r line; do
  [ "$line" = stop ] && exit
  groups=$line
done
for group in $groups; do kill -s KILL -- "-$group"; done
echo ${ENDED} > "$pulse"
exec "$@"`;

/** Ensures that if vralphy dies before `stop()`, the run's processes end with it and the time is recorded. */
export function startWatchdog({ runId, pulseFile }: { runId: string; pulseFile: string }): { stop(): Promise<void> } {
  const reaper = [process.execPath, fileURLToPath(new URL('reaper.js', import.meta.url)), runId];
  const args = ['-c', WATCHDOG, 'watchdog', resolve(pulseFile), ...reaper];
  record(pulseFile, '');
  const shell = startInBackground({ file: '/bin/sh', args, cwd: '/', env: {} });
  const unwatch = watchGroups((groups) => shell.stdin.write(`${groups.join(' ')}\n`));
  const pulse = setInterval(record, PULSE_MS, pulseFile, '').unref();
  return {
    async stop() {
      clearInterval(pulse);
      unwatch();
      shell.stdin.end('stop\n');
      record(pulseFile, ENDED);
      // A program that uses the library must be left with no child of ours.
      await shell.waitForExit();
    },
  };
}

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
function record(pulseFile: string, text: string): void {
  bestEffort(() => mkdirSync(dirname(pulseFile), { recursive: true }));
  bestEffort(() => writeFileSync(pulseFile, text));
}
