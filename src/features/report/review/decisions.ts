import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProject, repositoryOf } from '../../../config/project.ts';
import { readIfPresent } from '../../../system/files.ts';

export type Decision = 'accepted' | 'dropped' | 'redo';

const LINE = /^(\w+) (accepted|dropped|redo)$/gm;

/** Beside the runs, and so out of the work tree. Lines are only added, so that two reviews cannot lose each other's. */
function fileFor(cwd: string): string {
  return join(repositoryOf(findProject(cwd)).stateDir, 'decisions.txt');
}

/** By commit: a task that is built again is judged again. */
export function decisionsAt(cwd: string): Map<string, Decision> {
  const lines = [...(readIfPresent(fileFor(cwd)) ?? '').matchAll(LINE)];
  return new Map(lines.map(([, commit = '', decision]) => [commit, decision as Decision]));
}

export function recordDecision(cwd: string, commit: string, decision: Decision): void {
  const file = fileFor(cwd);
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${commit} ${decision}\n`);
}
