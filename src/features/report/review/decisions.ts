import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findProject, type Project, repositoryOf } from '../../../config/project.ts';
import { readIfPresent } from '../../../system/files.ts';

export type Decision = 'accepted' | 'dropped' | 'redo';

const LINE = /^(\w+) (accepted|dropped|redo)$/gm;

/** The file is outside the work tree. It is only appended to, so two reviews cannot overwrite each other. */
export function decisionsFile(project: Project): string {
  return join(repositoryOf(project).stateDir, 'decisions.txt');
}

/** Decisions are kept by commit, so a task that is built again has to be reviewed again. */
export function decisionsAt(cwd: string): Map<string, Decision> {
  const lines = [...(readIfPresent(decisionsFile(findProject(cwd))) ?? '').matchAll(LINE)];
  return new Map(lines.map(([, commit = '', decision]) => [commit, decision as Decision]));
}

export function recordDecision(cwd: string, commit: string, decision: Decision): void {
  const file = decisionsFile(findProject(cwd));
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${commit} ${decision}\n`);
}
