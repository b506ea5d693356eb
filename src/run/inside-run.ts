import { sep } from 'node:path';
import { findProject, stateDirOf } from '../config/project.ts';
import type { CwdAndEnv } from '../config/session.ts';
import { UserError } from '../errors.ts';
import type { Environment } from '../system/command.ts';
import { ancestralEnvironments } from '../system/processes/ancestry.ts';
import { commonDirOf } from '../system/repository.ts';

/**
 * Who started this process, if a run in any checkout of this repository did; a check counts as an agent, who may have
 * written it. Engines filter the environment of their MCP servers, so the ancestors' environments are read too.
 */
export function startedBy({ cwd, env }: CwdAndEnv): 'agent' | 'hook' | null {
  const project = findProject(cwd);
  const records = (project.repository ? commonDirOf(project.repository) : stateDirOf(project, env)) + sep;
  // A project's tests may well run vralphy in scratch repositories, and those runs are theirs to steer.
  const isOfRunHere = ({ VRALPHY_RUN_ID: id, VRALPHY_JOURNAL: journal }: Environment) =>
    id && (!journal || journal.startsWith(records));
  // For each run the outermost counts: the run set it, and nothing below can change it.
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
