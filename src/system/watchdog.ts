// Invariant: a run's processes do not outlive vralphy, however it dies. The watchdog is a shell that reads a pipe from
// vralphy, and acts when that pipe closes.

import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startInBackground } from './background.ts';
import { watchGroups } from './processes/running-groups.ts';
import { ENDED, PULSE_MS, writePulse } from './pulse.ts';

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
  writePulse(pulseFile, '');
  const shell = startInBackground({ file: '/bin/sh', args, cwd: '/', env: {} });
  const unwatch = watchGroups((groups) => shell.stdin.write(`${groups.join(' ')}\n`));
  const pulse = setInterval(writePulse, PULSE_MS, pulseFile, '').unref();
  return {
    async stop() {
      clearInterval(pulse);
      unwatch();
      shell.stdin.end('stop\n');
      writePulse(pulseFile, ENDED);
      // A program that uses the library must be left with no child of ours.
      await shell.waitForExit();
    },
  };
}
