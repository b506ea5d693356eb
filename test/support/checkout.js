import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

export const UNCONFINED = { sandbox: 'off', review: 'never' };
export const CONFINED = { sandbox: 'auto', review: 'never' };

/** For `describe.each`: the two places where a build can work, each with its settings. */
export const PLACES = [
  ['in a worktree', {}],
  ['in place', { inPlace: true }],
];

/** Runs the CLI and expects this exit code. */
export async function exits(p, code, args = 'build', options = {}) {
  const run = await p.run(args, options);
  expect(run.code, run.output).toBe(code);
  return run;
}

export const filesOf = (p, commit = 'HEAD') =>
  p.git('show', '--name-only', '--format=', '-z', commit).split('\0').filter(Boolean);
export const subjects = (p) => p.git('log', '--format=%s').split('\n');
export const changes = (p) => p.git('status', '--porcelain');
export const keptRefs = (p, kind = '') =>
  p.git('for-each-ref', '--format=%(refname)', `refs/vralphy/${kind}`).split('\n').filter(Boolean);
/** The files of the partial work that a run has saved for a task's next attempt. */
export const savedFiles = (p, id) => keptRefs(p, `shelved/${id}`).flatMap((ref) => filesOf(p, ref));

/** The text of every file under a folder. */
export function allText(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
}

/** Waits until the watchdog of a killed run has recorded its death, and the clock of the files has moved on. */
export async function deathIsRecorded(p) {
  const { pulse } = p.lastRun();
  await expect.poll(() => readFileSync(pulse, 'utf8')).toContain('ended');
  const probe = join(p.base, 'clock');
  const now = () => (writeFileSync(probe, 'tick'), statSync(probe).mtimeMs);
  await expect.poll(now).toBeGreaterThan(statSync(pulse).mtimeMs);
}
