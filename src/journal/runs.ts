import { lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { namesInFolder } from '../system/files.ts';

const RUNS_KEPT = 50;
const ID_TIME = /^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)(\d{3})-.*/;

/** Where one run keeps its journal and logs. */
export interface RunFolder {
  id: string;
  path: string;
  journal: string;
  /** The run touches this file while it lives, so its mtime says when the run was last alive. */
  pulse: string;
}

export function runFolder(stateDir: string, id: string): RunFolder {
  const path = join(stateDir, 'runs', id);
  return { id, path, journal: join(path, 'journal.jsonl'), pulse: join(path, 'pulse') };
}

/**
 * Whether the path is a plain file in the run's folder, or one that has yet to be written there. An unconfined agent
 * can write to that folder, so neither a stored path nor a symlink is trusted.
 */
export function isFileOfRun(run: RunFolder, path: string): boolean {
  const isInside = (realpathSync.native(dirname(path)) + sep).startsWith(realpathSync.native(run.path) + sep);
  return isInside && lstatSync(path, { throwIfNoEntry: false })?.isFile() !== false;
}

let lastStart = 0;

/** An id is the start time in UTC. It sorts after the id of the newest run, even if the clock has gone back since. */
export function newRunId(newest = ''): string {
  const newestStart = Date.parse(newest.replace(ID_TIME, '$1-$2-$3T$4:$5:$6.$7Z')) || 0;
  // One process may start several runs within a millisecond.
  lastStart = Math.max(Date.now(), lastStart + 1, newestStart + 1);
  const [day, time] = new Date(lastStart)
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .split('T');
  return `${day}-${time}-${process.pid.toString(36)}`;
}

/** Makes a run's folder, and prunes the oldest runs. */
export function createRun(stateDir: string, id: string): RunFolder {
  for (const old of listRuns(stateDir).slice(0, 1 - RUNS_KEPT)) rmSync(old.path, { recursive: true, force: true });
  const run = runFolder(stateDir, id);
  mkdirSync(run.path, { recursive: true, mode: 0o700 });
  return run;
}

/** Oldest first. */
export function listRuns(stateDir: string): RunFolder[] {
  return namesInFolder(join(stateDir, 'runs'))
    .filter((id) => /^\d{8}-/.test(id))
    .sort()
    .map((id) => runFolder(stateDir, id));
}
