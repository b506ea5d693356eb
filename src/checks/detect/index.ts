import { posix } from 'node:path';
import { quote } from 'shlex';
import { goStack, javaStack, rustStack } from './compiled.ts';
import { type CheckKind, type DetectedCheck, Folder, type Stack } from './folder.ts';
import { expanderFor, makeStack } from './make.ts';
import { MAKEFILES } from './makefile.ts';
import { nodeStack } from './node.ts';
import { LOCKFILES } from './node-manager.ts';
import { PYTHON_MANIFEST, pythonStack } from './python.ts';
import { parseShell } from './shell.ts';

/** Building goes before testing, since tests may load what the build writes. */
const CHEAPEST_FIRST: CheckKind[] = ['lint', 'typecheck', 'build', 'test'];
const TOOLCHAINS = [makeStack, nodeStack, pythonStack, goStack, rustStack, javaStack];
const NOT_A_PROJECT =
  /^[._]|^(?:node_modules|vendor|third[_-]?party|external|deps|dist|build|out|target|venv|env|tmp|docs?|examples?|samples?|demos?|templates?|fixtures?|testdata|tests?|e2e|specs?|bench(?:es|marks?)?|fuzz|scripts)$/i;
const HOLDS_PROJECTS = /^(?:apps|packages|services|libs|modules|crates|projects|src)$/;
const MAX_FOLDERS = 100;
const DETECTED_BY =
  /^(?:package\.json|pnpm-workspace\.yaml|tsconfig\.json|(?:uv|poetry|pdm|Pipfile)\.lock|go\.(?:mod|work)|\.golangci\.\w+|Cargo\.toml|\.?clippy\.toml|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|mvnw|gradlew)$/;

/** One toolchain in one folder. */
interface Subproject extends Stack {
  /** Relative to the root, which is `.`. */
  path: string;
  folder: Folder;
}

/** The project's own check commands, cheapest first. */
export function detectChecks(root: string): string[] {
  const subprojects = subprojectsOf(root);
  const kept: { subproject: Subproject; check: DetectedCheck; runs: string[] }[] = [];
  for (const subproject of subprojects) {
    const expand = expanderFor(subproject.folder);
    const earlier = kept.filter((other) => other.subproject.path === '.' || other.subproject.path === subproject.path);
    for (const check of subproject.checks) {
      if (earlier.some((other) => isCoveredBy(check, subproject, other, subprojects))) continue;
      kept.push({ subproject, check, runs: expand(check.run).steps.map(({ text }) => text) });
    }
  }
  return CHEAPEST_FIRST.flatMap((kind) =>
    kept.filter(({ check }) => check.kind === kind).map(({ subproject, check }) => inFolderOf(subproject, check.run)),
  );
}

/** Commands that install dependencies in a fresh checkout and leave the lockfiles as they are. */
export function detectSetup(root: string): string[] {
  return subprojectsOf(root).flatMap((subproject) =>
    subproject.setup.map((command) => inFolderOf(subproject, command)),
  );
}

/** The folders that hold a Python project, relative to the root. */
export function pythonFolders(root: string): string[] {
  return subprojectsOf(root).flatMap(({ label, path }) => (label.startsWith('Python') ? path : []));
}

export function describeStack(root: string): string[] {
  return subprojectsOf(root)
    .filter(({ label, checks }) => label !== 'Make' || checks.length > 0)
    .map(({ label, path }) => (path === '.' ? label : `${label} in ${path}/`));
}

/** Whether the checks and the set-up have to be detected again after a change to this file. */
export function affectsDetection(path: string): boolean {
  const name = posix.basename(path);
  const listed = [...MAKEFILES, ...Object.values(LOCKFILES).flat()].includes(name);
  return !path.includes('node_modules/') && (listed || DETECTED_BY.test(name) || PYTHON_MANIFEST.test(name));
}

function subprojectsOf(root: string): Subproject[] {
  const top = new Folder(root);
  const inside = (folder: Folder) => folder.subfolders.filter((name) => !NOT_A_PROJECT.test(name));
  const paths = inside(top)
    .flatMap((name) => [
      name,
      ...(HOLDS_PROJECTS.test(name) ? inside(top.child(name)) : []).map((sub) => `${name}/${sub}`),
    ])
    .slice(0, MAX_FOLDERS);
  const folders = ['.', ...paths].map((path) => ({ path, folder: top.child(path) }));
  return TOOLCHAINS.flatMap((toolchain) => {
    const found: Subproject[] = [];
    for (const { path, folder } of folders) {
      const above = found.filter((subproject) => subproject.path === '.' || path.startsWith(`${subproject.path}/`));
      const stack = above.some((subproject) => subproject.coversSubfolders) ? null : toolchain(folder);
      if (stack) found.push({ ...stack, path, folder });
    }
    return found;
  }).sort((a, b) => Number(a.path !== '.') - Number(b.path !== '.'));
}

/** Whether `other`, a make target or a script that is already a check, does the work of `check` too. */
function isCoveredBy(
  check: DetectedCheck,
  subproject: Subproject,
  other: { subproject: Subproject; check: DetectedCheck; runs: string[] },
  subprojects: Subproject[],
): boolean {
  const text = other.runs.join('\n');
  const sameKind = other.check.kind === check.kind;
  if (other.subproject.path !== subproject.path) {
    return text.split(/[\s=/'"]+/).includes(posix.basename(subproject.path)) && (sameKind || runsSame(text, check));
  }
  if (runsSame(text, check) || (sameKind && subproject.tools.test(text))) return true;
  // A recipe that names no known tool, such as one that calls a script, is assumed to run the folder's toolchain.
  const opaque = !subprojects.some(({ label, tools }) => label !== 'Make' && tools.test(text));
  return sameKind && other.subproject.label === 'Make' && opaque;
}

function runsSame(text: string, check: DetectedCheck): boolean {
  const subcommand = (words: string[]) =>
    words.filter((word) => /^[a-z][\w:-]*$/.test(word) && word !== 'run').slice(0, 1);
  const [own] = parseShell(check.run);
  const wanted = subcommand(own?.words.slice(1) ?? []);
  return parseShell(text).some(
    ({ program, words }) => program === own?.program && wanted.every((word) => words.includes(word)),
  );
}

function inFolderOf({ path }: Subproject, command: string): string {
  return path === '.' ? command : `cd ${quote(path)} && ${command}`;
}
