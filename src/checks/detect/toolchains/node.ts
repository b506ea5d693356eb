import { quote } from 'shlex';
import { recordAt } from '../../../formats/json.ts';
import type { CheckKind, DetectedCheck, Folder, Stack } from '../folder.ts';
import { LOCKFILES, type Manager, managerOf, packagesOf } from '../node-manager.ts';
import { callScript, SCRIPT_NAMES, scriptCommandFor } from '../node-scripts.ts';
import { expandCommands, type Scripts, scriptsIn } from '../scripts.ts';

const KINDS = Object.keys(SCRIPT_NAMES) as CheckKind[];
/** Up to this many packages get a test check each, which lets their failing tests be told apart by name. */
const MAX_SEPARATE_SUITES = 12;

interface WorkspacePackage {
  path: string;
  folder: Folder;
}

export function nodeStack(folder: Folder): Stack | null {
  if (!folder.has('package.json')) return null;
  const manifest = folder.json('package.json');
  const scripts = folder.once(scriptsIn);
  const manager = managerOf(folder);
  const packages = folder.once(packagesOf).map((path) => ({ path, folder: folder.child(path) }));
  const checks = KINDS.flatMap((kind) => {
    const own = scriptCommandFor(kind, folder, manager);
    return (own ? [own] : workspaceCommands(kind, packages, manager)).map((run) => ({ kind, run }));
  });
  const dependencies = { ...recordAt(manifest, 'dependencies'), ...recordAt(manifest, 'devDependencies') };
  if (packages.length === 0 && lacksTypeCheck(folder, dependencies, checks, scripts)) {
    checks.push({ kind: 'typecheck', run: `${manager.exec} tsc --noEmit` });
  }
  return {
    toolchain: 'node',
    label: `Node.js (${manager.name}${packages.length > 0 ? ' workspaces' : ''})`,
    checks,
    passedOver: ['test', 'lint', 'build'].filter((name) => scripts.has(name)).map((name) => callScript(manager, name)),
    setup:
      Object.keys(dependencies).length + packages.length > 0 || manager.install.startsWith('cd ')
        ? [manager.install]
        : [],
    tools: /\b(?:npm|npx|pnpm|yarn|bun|node|jest|vitest|mocha|eslint|tsc)\b/,
    coversSubfolders: packages.length > 0,
    installs,
    launch: (program) => `${manager.exec} ${program}`,
  };
}

/** The packages that the manifests name, from this folder up to the top of its monorepo. */
function packageNames(folder: Folder): string {
  const fields = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
  return [...folder.upward()]
    .flatMap((one) => fields.flatMap((field) => Object.keys(recordAt(one.json('package.json'), field))))
    .join(' ');
}

/** A package may bring a tool with it. Where no dependency is listed at all, nothing shows how tools are installed. */
function installs(name: string, usedIn: Folder): boolean {
  const declared = usedIn.once(packageNames);
  if (declared === '' || declared.includes(name)) return true;
  const locks = [...usedIn.upward()].flatMap((one) =>
    Object.values(LOCKFILES)
      .flat()
      .map((file) => one.read(file)),
  );
  return locks.some((text) =>
    [`/${name}"`, `\n${name}@`, `"${name}@`, ` ${name}@`].some((entry) => text.includes(entry)),
  );
}

function workspaceCommands(kind: CheckKind, packages: WorkspacePackage[], manager: Manager): string[] {
  const [name = ''] = SCRIPT_NAMES[kind];
  const planned = packages.map((each) => ({ ...each, run: scriptCommandFor(kind, each.folder, manager) }));
  const runnable = planned.filter(({ run }) => run !== null);
  const alike = planned.every(
    ({ run, folder }) => run === (folder.once(scriptsIn).has(name) ? callScript(manager, name) : null),
  );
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
