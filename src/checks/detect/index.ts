import { posix } from 'node:path';
import { activated, type Candidate, type LeftOut, uninstalledTool } from './candidate.ts';
import { choose } from './choose.ts';
import { type Ci, ciChecks, objectionToCommand, readCi } from './ci/checks.ts';
import { CHECK_KINDS, Folder } from './folder.ts';
import { MAKEFILES } from './makefile.ts';
import { manifestChecks } from './manifest-checks.ts';
import { LOCKFILES } from './node-manager.ts';
import { parseShell } from './shell.ts';
import { inFolder, type Subproject, subprojectsOf } from './subprojects.ts';
import { PYTHON_MANIFEST } from './toolchains/python.ts';
import { trace } from './trace.ts';

const DETECTED_BY =
  /^(?:package\.json|pnpm-workspace\.yaml|tsconfig\.json|(?:uv|poetry|pdm|Pipfile)\.lock|go\.(?:mod|work)|\.golangci\.\w+|Cargo\.toml|\.?clippy\.toml|pom\.xml|(?:build|settings)\.gradle(?:\.kts)?|mvnw|gradlew|composer\.json|\.?(?:phpunit|phpcs|phpstan|psalm)\.[\w.]+(?<!cache)|Gemfile|Rakefile|\.(?:rspec|rubocop\.yml|standard\.yml|credo\.exs)|mix\.exs|deno\.jsonc?|CMakeLists\.txt|.+\.(?:slnx?|(?:cs|fs|vb)proj))$/;

export interface Detection {
  /** The project's own check commands, cheapest first. */
  checks: string[];
  /** Whether any of them runs tests. */
  runsTests: boolean;
  leftOut: LeftOut[];
  /** The checks that CI runs only with something that a checkout lacks. */
  doubts: LeftOut[];
}

/** `ci` is given where the workflows are to be those of an earlier moment. */
export function detect(root: string, ci: Ci = readCi(root)): Detection {
  const top = new Folder(root);
  const subprojects = subprojectsOf(top);
  const suggested = suggestedChecks(subprojects);
  const inCi = ciChecks(ci, top, subprojects);
  const { chosen, leftOut } = choose(suggested.usable, inCi);
  const checks = CHECK_KINDS.flatMap((kind) => chosen.filter((one) => one.kind === kind).map(({ run }) => run));

  const shown = [
    ...suggested.leftOut,
    ...inCi.refused.filter(({ tools }) => tools.length > 0),
    ...inCi.refused.filter(({ tools }) => tools.length === 0),
    ...leftOut,
  ];
  const doubts = chosen.flatMap(({ run, tools }) => {
    const suite = tools.find(({ kind }) => kind === 'test');
    const runsSuite = (one: Pick<Candidate, 'tools'>) => one.tools.some(({ name }) => name === suite?.name);
    const refused = inCi.taken.some(runsSuite) ? undefined : inCi.refused.find((one) => one.needs && runsSuite(one));
    return refused ? { run, why: `CI first provides ${refused.needs}`, file: refused.file } : [];
  });
  return {
    checks,
    runsTests: chosen.some(({ kind }) => kind === 'test'),
    leftOut: shown
      .filter(({ run }, at) => !checks.includes(run) && shown.findIndex((one) => one.run === run) === at)
      .map(({ run, why, file }) => ({ run, why, file })),
    doubts,
  };
}

export function detectChecks(root: string, ci?: Ci): string[] {
  return detect(root, ci).checks;
}

/** Whether a command that was once detected is still fit to be a check, whatever the workflows now say. */
export function isStillUsable(root: string, run: string): boolean {
  const top = new Folder(root);
  const subprojects = subprojectsOf(top);
  if (suggestedChecks(subprojects).usable.some((one) => one.run === run)) return true;
  const [traced, last] = [trace(run, top), parseShell(run).at(-1)];
  return last !== undefined && !traced.harm && !objectionToCommand(last, traced, subprojects);
}

function suggestedChecks(subprojects: readonly Subproject[]): { usable: Candidate[]; leftOut: LeftOut[] } {
  const found = { usable: [] as Candidate[], leftOut: [] as LeftOut[] };
  for (const { kind, run: command, subproject } of manifestChecks(subprojects)) {
    const traced = trace(command, subproject.folder);
    const run = inFolder(subproject.path, activated(command, traced, subprojects));
    // A recipe may install its own tools, and a test script that cannot start is better reported than passed over.
    const isOwnScript = subproject.toolchain === 'make' || (subproject.toolchain === 'node' && kind === 'test');
    const missing = isOwnScript
      ? undefined
      : uninstalledTool(
          traced.tools.filter(({ needs }) => needs),
          subprojects,
        );
    const why = traced.harm ?? (missing && `the project does not install ${missing.step.program}`);
    if (why) found.leftOut.push({ run, why });
    else found.usable.push({ ...traced, run, kind, folder: subproject.folder });
  }
  for (const { passedOver = [], path, folder } of subprojects) {
    for (const command of passedOver) {
      const why = trace(command, folder).harm;
      if (why) found.leftOut.push({ run: inFolder(path, command), why });
    }
  }
  return found;
}

/** Commands that install dependencies in a fresh checkout and leave the lockfiles as they are. */
export function detectSetup(root: string): string[] {
  return subprojectsOf(new Folder(root)).flatMap(({ path, setup }) => setup.map((command) => inFolder(path, command)));
}

/** The folders that hold a Python project, relative to the root. */
export function pythonFolders(root: string): string[] {
  return subprojectsOf(new Folder(root)).flatMap(({ toolchain, path }) => (toolchain === 'python' ? path : []));
}

export function describeStack(root: string): string[] {
  return subprojectsOf(new Folder(root))
    .filter(({ toolchain, checks }) => toolchain !== 'make' || checks.length > 0)
    .map(({ label, path }) => (path === '.' ? label : `${label} in ${path}/`));
}

/** Whether the checks and the set-up have to be detected again after a change to this file. */
export function affectsDetection(path: string): boolean {
  const name = posix.basename(path);
  const listed = [...MAKEFILES, ...Object.values(LOCKFILES).flat()].includes(name);
  return !path.includes('node_modules/') && (listed || DETECTED_BY.test(name) || PYTHON_MANIFEST.test(name));
}
