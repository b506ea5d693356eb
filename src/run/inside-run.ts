import { sep } from 'node:path';
import { findProject, stateDirOf } from '../config/project.ts';
import type { CwdAndEnv } from '../config/session.ts';
import { UserError } from '../errors.ts';
import type { Environment } from '../system/command.ts';
import { ancestralEnvironments } from '../system/processes/ancestry.ts';
import { commonDirOf } from '../system/repository.ts';

/**
 * Whether an agent or a hook of a run in this repository started this process. A check counts as an agent, since an
 * agent may have written it. The ancestors' environments are read too, since engines filter that of an MCP server.
 */
export function startedBy({ cwd, env }: CwdAndEnv): 'agent' | 'hook' | null {
  const project = findProject(cwd);
  const records = (project.repository ? commonDirOf(project.repository) : stateDirOf(project, env)) + sep;
  // A project's tests may well run vralphy in scratch repositories, and those runs are theirs to steer.
  const isOfRunHere = ({ VRALPHY_RUN_ID: id, VRALPHY_JOURNAL: journal }: Environment) =>
    id && (!journal || journal.startsWith(records));
  // For each run only the outermost environment counts, since the run set it and no descendant can change it.
  const marked = [env, ...ancestralEnvironments()].filter(isOfRunHere);
  const outermost = [...new Map(marked.map((one) => [one.VRALPHY_RUN_ID, one])).values()];
  if (outermost.length === 0) return null;
  return outermost.every((one) => one.VRALPHY_HOOK_POINT) ? 'hook' : 'agent';
}

/** Answering, steering and starting runs are for the user and their hooks. */
export function refuseAgent(where: CwdAndEnv): void {
  if (startedBy(where) !== 'agent') return;
  throw new UserError(
    'An agent cannot steer its own run, answer a question or start another run.',
    'Write a note, a task or a question in the plan instead.',
  );
}
