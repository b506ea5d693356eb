import { join, posix } from 'node:path';
import { groupBy } from '../../formats/group-by.ts';
import { atMost } from '../../formats/wording.ts';
import type { Change, ChangedFile, Check, FileDiff, Finding } from '../../kernel/check.ts';
import { readIfPresent } from '../../system/files.ts';
import { delegates } from '../detect/purpose.ts';
import { configFor } from './configs.ts';
import { isOwnCode, shortcutsIn } from './new-code.ts';
import { isSnapshot, isTestCode, mayHoldTests } from './paths.ts';
import { SCRIPT_FILES, type Scope, scopeOfChecks } from './scope.ts';
import { compareHook, compareMakefile, comparePackageScripts, compareProgram, isHook, isMakefile } from './scripts.ts';
import { compareSnapshots } from './snapshots.ts';
import { compareTests } from './tests.ts';

const MAX_FINDINGS_PER_FILE = 5;
const SAMPLES = /(?:^|\/)(?:fixtures?|testdata|examples?)\//;
const INNER_MANIFEST = /\/(?:package\.json|pyproject\.toml|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?)$/;

/** Whether a changed file could weaken the checks, and so has to be read. */
export function mayWeakenChecks({ path, status }: ChangedFile, scope: Scope): boolean {
  if (path.includes('node_modules/')) return false;
  // An added file may be where tests or snapshots moved to.
  if (mayHoldTests(path) || isSnapshot(path)) return true;
  if (isHook(path)) return status !== 'added';
  if (!scope.hasChecks) return false;
  return isMakefile(path) || configFor(path) !== undefined || (status !== 'added' && scope.programs.has(path));
}

/** The signs in those files that a change makes the checks easier to pass. Ordinary work has none. */
export function findTampering(diffs: readonly FileDiff[], scope: Scope): Finding[] {
  const deleted = new Set(diffs.filter(({ status }) => status === 'deleted').map(({ path }) => path));
  const code = diffs.filter(({ path }) => mayHoldTests(path) || scope.programs.has(path));
  const isNewPackage = newPackageTest(diffs);
  const tooling = diffs.filter(
    ({ path }) => isHook(path) || (scope.hasChecks && !SAMPLES.test(path) && !isNewPackage(path)),
  );
  return condense([
    ...compareTests(code, operandsOf(scope, diffs), deleted),
    ...compareSnapshots(diffs.filter(({ path }) => isSnapshot(path))),
    ...tooling.flatMap((diff) => compareTooling(diff, scope, deleted).map((text) => ({ path: diff.path, text }))),
  ]);
}

/** A package that the change creates has no checks to weaken yet. */
function newPackageTest(diffs: readonly FileDiff[]): (path: string) => boolean {
  const manifests = diffs.filter(({ path, status }) => status === 'added' && INNER_MANIFEST.test(path));
  const folders = new Set(manifests.map(({ path }) => posix.dirname(path)));
  return (path) => folders.has(posix.dirname(path));
}

function compareTooling(diff: FileDiff, scope: Scope, deleted: ReadonlySet<string>): string[] {
  const { path, status } = diff;
  if (isHook(path)) return compareHook(diff, deleted);
  if (isMakefile(path)) return compareMakefile(diff, scope, deleted);
  const config = configFor(path);
  if (!config) return scope.programs.has(path) && !isTestCode(path) ? compareProgram(diff, deleted) : [];
  // The first configuration of a tool that no check uses sets that tool up.
  const settings = status !== 'added' || scope.uses(config.tools) ? config.compare(diff) : [];
  return [...settings, ...(posix.basename(path) === 'package.json' ? comparePackageScripts(diff, scope, deleted) : [])];
}

/** The words that may name test files: the arguments of the checks, and the words that the change adds to scripts. */
function operandsOf(scope: Scope, diffs: readonly FileDiff[]): string[] {
  const edited = diffs.filter(({ path }) => path === 'package.json' || isMakefile(path));
  const added = edited.flatMap(({ before, after }) => {
    const [old = [], now = []] = [before, after].map((text) => text.match(/[\w./*-]+/g) ?? []);
    const known = new Set(old);
    return now.filter((word) => !known.has(word));
  });
  const tools = scope.steps.filter((step) => !delegates(step) && !/^(?:go|cargo|mvnw?|gradlew?)$/.test(step.program));
  return [...tools.flatMap(({ words }) => words.slice(1)), ...added];
}

function condense(findings: Finding[]): Finding[] {
  return [...groupBy(findings, ({ path }) => path)].flatMap(([path, group]) => {
    const texts = [...new Set(group.map(({ text }) => text))];
    return atMost(MAX_FINDINGS_PER_FILE, texts).map((text) => ({ path, text }));
  });
}

/** Reads only those files of a change that are code or could weaken the checks, and scans them. */
export async function tamperingIn(
  { files }: Change,
  root: string,
  checks: readonly Check[],
  workspace: { readChanges(files: readonly ChangedFile[]): Promise<FileDiff[]> },
): Promise<Finding[]> {
  const changedScripts = await workspace.readChanges(files.filter(({ path }) => SCRIPT_FILES.includes(path)));
  const scope = scopeOfChecks(
    checks,
    (name) => changedScripts.find(({ path }) => path === name)?.before ?? readIfPresent(join(root, name)) ?? '',
  );
  const diffs = await workspace.readChanges(
    files.filter((file) => mayWeakenChecks(file, scope) || isOwnCode(file.path)),
  );
  const weakened = findTampering(
    diffs.filter((diff) => mayWeakenChecks(diff, scope)),
    scope,
  );
  return [...weakened, ...condense(await shortcutsIn(diffs))];
}
