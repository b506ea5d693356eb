import { join, posix, relative } from 'node:path';
import type { PlanSource } from '../config/plan-source.ts';
import { repositoryOf, stateHome } from '../config/project.ts';
import type { Setup } from '../config/setup.ts';
import { documentsOf } from '../config/task-lists.ts';
import { isWithin, LAYOUT, OWN_PATHS, PROTECTED_PATHS } from '../formats/layout.ts';
import type { RunFolder } from '../journal/runs.ts';
import type { ChangedFile } from '../kernel/check.ts';
import type { Environment } from '../system/command.ts';
import { namesInFolder } from '../system/files.ts';
import { contains, realPath } from '../system/sandbox/rules.ts';

/** Where a checkout's special files are. All but `top`, `copies` and `originals` are from the top of the repository. */
export interface CheckoutPaths {
  top: string;
  /** The project's folder. It ends in `/` unless it is empty. */
  prefix: string;
  plan: string;
  /** What the trailers of its commits call the plan. */
  planName: string;
  guide: string;
  /** What a build commits before it starts: the specs, the plan and `.vralphy/`. */
  own: readonly string[];
  /** What only the user may change. */
  protected: readonly string[];
  /** The folder for copies of the user's untracked files. */
  copies: string;
  /** The folder for the earlier text of files that changed during the run. */
  originals: string;
}

export function checkoutPaths(setup: Setup, run: RunFolder): CheckoutPaths {
  const { config, root, planSource } = setup;
  const { top, prefix, stateDir } = repositoryOf(setup);
  const inRepository = (file: string) => (contains(top, file) ? [relative(top, file)] : []);
  // git shows a change that was made through a link under the name of its target.
  const namesOf = (path: string) => [...inRepository(realPath(join(root, path))), prefix + path];
  const [plan = ''] = namesOf(planSource.path);
  const { own, guarded } = pathsOfPlan(root, planSource);
  return {
    top,
    prefix,
    plan,
    planName: planSource.name,
    guide: prefix + LAYOUT.guide,
    own: [...new Set(own)].flatMap(namesOf),
    protected: [...new Set([...guarded.flatMap(namesOf), ...(config.file ? inRepository(config.file) : [])])],
    copies: join(stateDir, 'copies'),
    originals: join(run.path, 'originals'),
  };
}

function pathsOfPlan(root: string, { kind, path }: PlanSource): { own: string[]; guarded: string[] } {
  // A fix leaves one commit, and no file of vralphy's.
  if (kind === 'fix') return { own: [], guarded: [...PROTECTED_PATHS, LAYOUT.guide] };
  const documents = kind === 'foreign' ? documentsOf(root, path) : null;
  if (!documents) return { own: [...OWN_PATHS, path], guarded: PROTECTED_PATHS };
  return { own: [LAYOUT.home, LAYOUT.legacyConfig, path, ...documents], guarded: [...PROTECTED_PATHS, ...documents] };
}

/** The absolute paths that agents and checks cannot write. A folder that holds the plan gives way to all else in it. */
export function readOnlyPaths({ top, plan, protected: guarded }: CheckoutPaths): string[] {
  const withoutPlan = (path: string): string[] => {
    if (!isWithin(plan, [path])) return [join(top, path)];
    return path === plan ? [] : namesInFolder(join(top, path)).flatMap((name) => withoutPlan(`${path}/${name}`));
  };
  return [...new Set(guarded.flatMap(withoutPlan))];
}

/** It may not exist yet. */
export function worktreesHomePath(env: Environment): string {
  return realPath(join(stateHome(env), 'worktrees'));
}

export function isInWorktreesHome(top: string, env: Environment): boolean {
  return contains(worktreesHomePath(env), top);
}

/** Where a file's earlier text is kept. The extra ending stops a test runner from taking it for a test. */
export function originalOf({ originals }: CheckoutPaths, path: string): string {
  return join(originals, `${path}.orig`);
}

/** git names files from the top of the repository, while checks and briefs name them from the project's folder. */
export function fromProject(prefix: string, files: readonly ChangedFile[]): ChangedFile[] {
  return files.map(({ path, status }) => ({ path: posix.relative(`/${prefix}`, `/${path}`), status }));
}
