import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Whether the keyboard is this process's to read. A background job that reads it is stopped by the terminal. */
export function isInForeground(): boolean {
  const [own, foreground] = processGroups();
  return own !== undefined && own === foreground;
}

function processGroups(): (string | undefined)[] {
  if (process.platform === 'linux') {
    const stat = readFileSync('/proc/self/stat', 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [fields[2], fields[5]];
  }
  const args = ['-o', 'pgid=', '-o', 'tpgid=', '-p', String(process.pid)];
  return spawnSync('/bin/ps', args, { encoding: 'utf8' }).stdout?.match(/-?\d+/g) ?? [];
}
