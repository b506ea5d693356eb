import { dirname } from 'node:path';
import { quote } from 'shlex';
import { globSync } from 'tinyglobby';
import { recordAt } from '../../formats/json.ts';
import type { CheckKind, DetectedCheck, Folder, Stack } from './folder.ts';
import { type Manager, managerOf, workspaceGlobs } from './node-manager.ts';
import { callScript, SCRIPT_NAMES, scriptCommandFor } from './node-scripts.ts';
import { expandCommands, parseManifest, type Scripts, scriptsOf } from './scripts.ts';

const KINDS = Object.keys(SCRIPT_NAMES) as CheckKind[];
/** Up to this many packages get a test check each, which lets their failing tests be told apart by name. */
const MAX_SEPARATE_SUITES = 12;

interface WorkspacePackage {
  path: string;
  scripts: Scripts;
}

export function nodeStack(folder: Folder): Stack | null {
  if (!folder.has('package.json')) return null;
  const manifest = parseManifest(folder.read('package.json'));
  const scripts = scriptsOf(folder.read('package.json'));
  const manager = managerOf(folder);
  const packages = packagesOf(folder);
  const checks = KINDS.flatMap((kind) => {
    const own = scriptCommandFor(kind, scripts, manager);
    return (own ? [own] : workspaceCommands(kind, packages, manager)).map((run) => ({ kind, run }));
  });
  const dependencies = { ...recordAt(manifest, 'dependencies'), ...recordAt(manifest, 'devDependencies') };
  if (packages.length === 0 && lacksTypeCheck(folder, dependencies, checks, scripts)) {
    checks.push({ kind: 'typecheck', run: `${manager.exec} tsc --noEmit` });
  }
  return {
    label: `Node.js (${manager.name}${packages.length > 0 ? ' workspaces' : ''})`,
    checks,
    setup:
      Object.keys(dependencies).length + packages.length > 0 || manager.install.startsWith('cd ')
        ? [manager.install]
        : [],
    tools: /\b(?:npm|npx|pnpm|yarn|bun|node|jest|vitest|mocha|eslint|tsc)\b/,
    coversSubfolders: packages.length > 0,
  };
}

function packagesOf(folder: Folder): WorkspacePackage[] {
  const patterns = workspaceGlobs(folder).map((glob) => `${glob}/package.json`);
  if (patterns.length === 0) return [];
  return globSync(patterns, { cwd: folder.path, ignore: ['**/node_modules/**', 'package.json'] })
    .sort()
    .map((file) => ({ path: dirname(file), scripts: scriptsOf(folder.read(file)) }));
}

function workspaceCommands(kind: CheckKind, packages: WorkspacePackage[], manager: Manager): string[] {
  const [name = ''] = SCRIPT_NAMES[kind];
  const planned = packages.map((each) => ({ ...each, run: scriptCommandFor(kind, each.scripts, manager) }));
  const runnable = planned.filter(({ run }) => run !== null);
  const alike = planned.every(({ run, scripts }) => run === (scripts.has(name) ? callScript(manager, name) : null));
  const together = runnable.length > (kind === 'test' ? MAX_SEPARATE_SUITES : 0);
  if (alike && together && manager.runInWorkspaces) return [`${manager.runInWorkspaces} ${name}`];
  return runnable.map(({ path, run }) => `cd ${quote(path)} && ${run}`);
}

function lacksTypeCheck(folder: Folder, dependencies: object, checks: DetectedCheck[], scripts: Scripts): boolean {
  if (!('typescript' in dependencies) || !folder.has('tsconfig.json')) return false;
  // Plain tsc checks nothing in a file of references, and cannot read these frameworks' components.
  if (folder.read('tsconfig.json').includes('"references"')) return false;
  if (['vue', 'svelte', 'astro'].some((framework) => framework in dependencies)) return false;
  const { steps } = expandCommands(
    checks.map(({ run }) => run),
    scripts,
  );
  return !checks.some(({ kind }) => kind === 'typecheck') && !steps.some(({ program }) => program === 'tsc');
}
