import { posix } from 'node:path';
import { quote } from 'shlex';
import { goStack, javaStack, rustStack } from './compiled.ts';
import { type CheckKind, type DetectedCheck, Folder, type Stack } from './folder.ts';
import { follower, makeStack } from './make.ts';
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
const MOST_FOLDERS = 100;
const DETECTED_BY =
  /^(?:package\.json|pnpm-workspace\.yaml|tsconfig\.json|(?:uv|poetry|pdm|Pipfile)\.lock|go\.(?:mod|work)|\.golangci\.\w+|Cargo\.toml|\.?clippy\.toml|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|mvnw|gradlew)$/;

interface Part extends Stack {
  /** Relative to the root, which is `.`. */
  place: string;
  folder: Folder;
}

/** The project's own check commands, cheapest first. */
export function detectChecks(root: string): string[] {
  const parts = partsOf(root);
  const kept: { part: Part; check: DetectedCheck; runs: string[] }[] = [];
  for (const part of parts) {
    const follow = follower(part.folder);
    const earlier = kept.filter((other) => other.part.place === '.' || other.part.place === part.place);
    for (const check of part.checks) {
      if (earlier.some((other) => doubles(check, part, other, parts))) continue;
      kept.push({ part, check, runs: follow(check.run).steps.map(({ text }) => text) });
    }
  }
  return CHEAPEST_FIRST.flatMap((kind) =>
    kept.filter(({ check }) => check.kind === kind).map(({ part, check }) => within(part, check.run)),
  );
}

/** Commands that install dependencies in a fresh checkout and leave the lockfiles as they are. */
export function detectSetup(root: string): string[] {
  return partsOf(root).flatMap((part) => part.setup.map((command) => within(part, command)));
}

export function describeStack(root: string): string[] {
  return partsOf(root)
    .filter(({ label, checks }) => label !== 'Make' || checks.length > 0)
    .map(({ label, place }) => (place === '.' ? label : `${label} in ${place}/`));
}

/** Whether a change to this file calls for detecting again. */
export function affectsDetection(path: string): boolean {
  const name = posix.basename(path);
  const listed = [...MAKEFILES, ...Object.values(LOCKFILES).flat()].includes(name);
  return !path.includes('node_modules/') && (listed || DETECTED_BY.test(name) || PYTHON_MANIFEST.test(name));
}

function partsOf(root: string): Part[] {
  const top = new Folder(root);
  const inside = (folder: Folder) => folder.subfolders.filter((name) => !NOT_A_PROJECT.test(name));
  const places = inside(top)
    .flatMap((name) => [
      name,
      ...(HOLDS_PROJECTS.test(name) ? inside(top.child(name)) : []).map((sub) => `${name}/${sub}`),
    ])
    .slice(0, MOST_FOLDERS);
  const folders = ['.', ...places].map((place) => ({ place, folder: top.child(place) }));
  return TOOLCHAINS.flatMap((toolchain) => {
    const found: Part[] = [];
    for (const { place, folder } of folders) {
      const above = found.filter((part) => part.place === '.' || place.startsWith(`${part.place}/`));
      const stack = above.some((part) => part.coversSubfolders) ? null : toolchain(folder);
      if (stack) found.push({ ...stack, place, folder });
    }
    return found;
  }).sort((a, b) => Number(a.place !== '.') - Number(b.place !== '.'));
}

/** Whether a make target or a script that is already a check does this one's work. */
function doubles(
  check: DetectedCheck,
  part: Part,
  other: { part: Part; check: DetectedCheck; runs: string[] },
  parts: Part[],
): boolean {
  const text = other.runs.join('\n');
  const sameKind = other.check.kind === check.kind;
  if (other.part.place !== part.place) {
    return text.split(/[\s=/'"]+/).includes(posix.basename(part.place)) && (sameKind || runsSame(text, check));
  }
  if (runsSame(text, check) || (sameKind && part.tools.test(text))) return true;
  // A recipe that only calls the project's own script is taken to stand for the folder's toolchain.
  const opaque = !parts.some(({ label, tools }) => label !== 'Make' && tools.test(text));
  return sameKind && other.part.label === 'Make' && opaque;
}

function runsSame(text: string, check: DetectedCheck): boolean {
  const gist = (words: string[]) => words.filter((word) => /^[a-z][\w:-]*$/.test(word) && word !== 'run').slice(0, 1);
  const [own] = parseShell(check.run);
  const wanted = gist(own?.words.slice(1) ?? []);
  return parseShell(text).some(
    ({ program, words }) => program === own?.program && wanted.every((word) => words.includes(word)),
  );
}

function within({ place }: Part, command: string): string {
  return place === '.' ? command : `cd ${quote(place)} && ${command}`;
}
