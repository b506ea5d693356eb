// Decides which commands of a project's CI can be its checks.

import { posix, relative } from 'node:path';
import { gist } from '../../../formats/wording.ts';
import { activated, type Candidate, type LeftOut, uninstalledTool } from '../candidate.ts';
import { Folder } from '../folder.ts';
import { lineOf, parseShell, type ShellStep } from '../shell.ts';
import { inFolder, type Subproject } from '../subprojects.ts';
import { isChore } from '../tools.ts';
import { kindOf, type Trace, trace } from '../trace.ts';
import { localCommand } from './command.ts';
import { githubJobs } from './github.ts';
import { gitlabJobs } from './gitlab.ts';
import type { CiJob, CiStep } from './job.ts';

export interface Ci {
  /** The top of the repository, from the project's folder. */
  top: string;
  jobs: CiJob[];
}

export interface Refused extends LeftOut, Trace {
  isForPullRequests: boolean;
  /** What CI provides for it, which a checkout lacks. */
  needs: string | null;
}

/** Steps that get a machine ready, as vralphy's own set-up does or its user has done. */
const SETS_UP =
  /^(?:sudo )?(?:(?:npm|pnpm|yarn|bun|deno|composer|bundle|gem|uv|poetry|pdm|pipenv|pipx|pip3?|go|cargo|dotnet|apt|apt-get|brew|apk) (?:-\S+ |pip |tool |python |mod )*(?:ci|i|install|sync|update|restore|fetch|download|config|venv|cache|env|get|self-update)|yarn(?: -\S+)*$|apk add|corepack|rustup|mix (?:deps\.(?:get|compile)|local\.\w+)|git (?:config|fetch|submodule)|venv|(?:source|\.) \S*(?:activate|VENV|env))(?: |$)/;
/** Steps that give the later ones something that a checkout does not have. */
const PREPARES =
  /^(?:sudo )?(?:docker|docker-compose|systemctl|service|mysql|psql|createdb|redis-server|sed -i|cp |mv |patch|git apply|(?:pnpm|yarn|bun|uv|poetry) (?:add|remove)|composer (?:require|remove)|(?:npm|pnpm) (?:i|install) (?:-\S+ )*[\w@-]+@)|\bplaywright install|generate|codegen|\bbuild\b|compile|prestart|\bdb:/;
const BRANCHES = /^(?:if|for|while|until|case|select|function|trap|\w+\(\)|\{)(?: |$)|<</;
const BROWSER_TESTS = /^(?:playwright|cypress|karma)/;
const OTHER_TARGET = / --target[ =]| -Z|GO(?:OS|ARCH)=|xvfb-run|dotenv /;

export function readCi(root: string): Ci {
  const project = new Folder(root);
  const top = [...project.upward(8)].find((folder) => folder.has('.git')) ?? project;
  return { top: relative(root, top.path) || '.', jobs: [...githubJobs(top), ...gitlabJobs(top)] };
}

export function ciChecks(
  { top, jobs }: Ci,
  project: Folder,
  subprojects: readonly Subproject[],
): { taken: Candidate[]; refused: Refused[] } {
  const taken = new Map<string, Candidate>();
  const refused = new Map<string, Refused>();
  const traces = new Map<string, Trace>();

  for (const { file, isForPullRequests, steps } of jobs) {
    let prepared: string | null = null;
    let isBuilt = false;
    for (const { command, ...step } of steps.flatMap(commandsOf)) {
      const folder = project.child(posix.join(top, step.folder));
      const path = relative(project.path, folder.path) || '.';
      // In a monorepo, the workflows are those of the other projects too.
      if (path.startsWith('..')) continue;
      const line = lineOf(command);
      const local = localCommand(command, step.env, folder, subprojects);
      const key = inFolder(path, local ?? command.text);
      const traced = traces.get(key) ?? trace(local ?? command.text, folder);
      traces.set(key, traced);
      const kind = kindOf(traced);
      const needs: string | null = kind === 'lint' ? null : (step.needs ?? prepared);
      const why =
        (!isForPullRequests && 'it does not run on pull requests') ||
        traced.harm ||
        step.objection ||
        objectionToCommand(command, traced, subprojects) ||
        (local === null && 'it has variables or redirections') ||
        (folder.names.length === 0 && 'its folder is made by CI') ||
        (needs && `CI first provides ${needs}`);

      if (!why && kind && local) {
        const run = inFolder(path, activated(local, traced, subprojects));
        // A type check that CI runs after the build may read what the build writes.
        if (!taken.has(run))
          taken.set(run, { ...traced, run, folder, kind: isBuilt && kind !== 'test' ? 'build' : kind });
        isBuilt ||= kind === 'build';
        continue;
      }
      const prepares =
        !kind &&
        command.program !== 'mkdir' &&
        (PREPARES.test(line) || command.operator === '&' || traced.harm?.includes('migrates'));
      if (prepares && !/check|lint|test|verify/.test(line.replace(/^(?:mysql|psql|sed|cp|docker).*/, '')))
        prepared ??= `what \`${gist(command.text, 40)}\` does`;
      const isRoutine = !kind && (SETS_UP.test(line) || isChore(command));
      if (isRoutine || (!isForPullRequests && !kind) || refused.get(key)?.isForPullRequests) continue;
      refused.set(key, { ...traced, run: key, why: why || '', file, isForPullRequests, needs });
    }
  }
  return { taken: [...taken.values()], refused: [...refused.values()].filter(({ run }) => !taken.has(run)) };
}

/** Why a command is not known to be a check that can run here, whatever job it is in. */
export function objectionToCommand(
  command: ShellStep,
  traced: Trace,
  subprojects: readonly Subproject[],
): string | null {
  const [unknown] = traced.unknown;
  if (!kindOf(traced) || unknown?.text === command.text) return 'it is not a known test, lint, type or build tool';
  if (unknown) return `it also runs \`${gist(unknown.text, 40)}\`, which is not known to be safe`;
  const missing = uninstalledTool(traced.tools, subprojects);
  if (missing) return `the project does not install ${missing.step.program}`;
  if (traced.tools.some(({ toolchain }) => toolchain === 'cmake')) return "it is for CI's own build folder";
  if (traced.tools.some(({ name }) => BROWSER_TESTS.test(name))) return 'it needs a browser';
  return OTHER_TARGET.test(command.text) ? 'it is for another platform or set-up' : null;
}

/** The simple commands of a script, each with the folder that it runs in. */
function commandsOf(step: CiStep): (CiStep & { command: ShellStep })[] {
  const text = step.run.replace(/"?\$(?:GITHUB_WORKSPACE|\{GITHUB_WORKSPACE\})"?/g, step.folder === '.' ? '.' : '$&');
  const commands = parseShell(withVariables(text, step.env));
  const branches = commands.some((command) => BRANCHES.test(command.text)) || /^\s*\(|&& *\(/m.test(text);
  let { folder } = step;
  return commands.flatMap((command, at) => {
    if (command.program === 'cd') folder = posix.join(folder, command.words[1] ?? '.');
    const before = commands[at - 1]?.operator;
    if (command.program === 'cd' || before === '|' || before === '||') return [];
    const isJoined = branches || !/^(?:&&|;)$/.test(command.operator) || posix.isAbsolute(step.folder);
    const found = {
      ...step,
      folder,
      command,
      objection: step.objection ?? (isJoined ? 'it is part of a longer script' : null),
    };
    // Of a script with branches, only the lines that could be checks are worth showing.
    return branches && /^(?:if|then|else|elif|fi|for|do|done|while|case|esac)\b/.test(command.text) ? [] : found;
  });
}

/** Fills in the variables that the workflow itself sets to plain words. */
function withVariables(script: string, env: Record<string, string>): string {
  return script.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare?: string, braced?: string) => {
    const name = bare ?? braced ?? '';
    const value = Object.hasOwn(env, name) && !script.includes(`${name}=`) ? env[name] : undefined;
    return value !== undefined && /^[\w ,./=:-]*$/.test(value) ? value : whole;
  });
}
