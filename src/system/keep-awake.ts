import { startInBackground } from './background.ts';
import type { Environment } from './command.ts';
import { findProgram } from './which.ts';

/** Each prevents sleep for as long as the command after these arguments runs. */
const INHIBITORS = [
  { name: 'caffeinate', args: ['-i', '-s'] },
  { name: 'systemd-inhibit', args: ['--what=sleep', '--who=vralphy', '--why=A run is in progress'] },
];
const UNTIL_STDIN_ENDS = ['/bin/sh', '-c', 'read -r line'];

/** Keeps the machine from going to sleep, where it can, until `release()` or vralphy's death. */
export function keepAwake(env: Environment): { release(): void } {
  for (const { name, args } of INHIBITORS) {
    const file = findProgram(name, env);
    if (file === null) continue;
    const { stdin } = startInBackground({ file, args: [...args, ...UNTIL_STDIN_ENDS], cwd: '/', env });
    return { release: () => stdin.destroy() };
  }
  return { release() {} };
}
