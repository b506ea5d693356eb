// A worktree's Python reads the packages in the user's environment, which may hold many that no manifest names.
// A change that starts to depend on one of those would pass here, and fail in a fresh clone.

import { join } from 'node:path';
import { listed } from '../../formats/wording.ts';
import { linesMatching } from '../../git/diffs.ts';
import type { Git } from '../../git/git.ts';
import { trackedFiles } from '../../git/staging.ts';
import type { Change } from '../../kernel/check.ts';
import { type Failure, failure } from '../../kernel/ports.ts';
import { readIfPresent } from '../../system/files.ts';
import type { PythonPackage } from './record.ts';

const MANIFESTS = [
  '*pyproject.toml',
  '*setup.py',
  '*setup.cfg',
  '*requirements*.txt',
  '*requirements*.in',
  '*Pipfile',
  '*environment*.y*ml',
  '*tox.ini',
];
const CONCERNS_PYTHON = /\.(?:py|toml|cfg|txt|in|ya?ml|ini)$|Pipfile$/;
/** These are the machine's tools, like Python itself. */
const TOOLS = 'pip setuptools pytest';
/** A name, and the bracket that asks for its extras. */
const REQUIREMENT = /[a-z\d][\w.-]*(?:\[| *= *\{[^}\n]*extras)?/gi;
const IMPORT = /^[ \t]*(?:from +(\w+)[\w.]* +import\b|import +([\w., ]+))/gm;
/** Long strings, and blocks whose imports may fail or never run. */
const NOT_REQUIRED = /("""|''')[^]*?\1|^([ \t]*)(?:try|if (?:\w+\.)?TYPE_CHECKING):.*(?:\r?\n(?:\2[ \t].*)?)*/gm;

/** Objects if the change depends on one of `packages` that no manifest names, unless HEAD did so already. */
export async function unnamedImports(
  git: Git,
  { tree, files }: Change,
  packages: readonly PythonPackage[],
): Promise<Failure | null> {
  if (packages.length === 0 || !files.some(({ path }) => CONCERNS_PYTHON.test(path))) return null;
  const now = await importsOfUnnamed(git, tree, packages);
  if (now.length === 0) return null;
  const before = (await importsOfUnnamed(git, 'HEAD', packages)).map(({ module }) => module);
  const sources = (await trackedFiles(git)).filter((path) => path.endsWith('.py'));
  const ownModules = new Set(sources.flatMap((path) => path.slice(0, -'.py'.length).split('/')));
  const isRequired = (module: string, path: string) =>
    modulesIn((readIfPresent(join(git.top, path)) ?? '').replace(NOT_REQUIRED, '')).includes(module);
  const added = now.filter(
    ({ module, path }) => !before.includes(module) && !ownModules.has(module) && isRequired(module, path),
  );
  if (added.length === 0) return null;
  return failure(
    `no manifest names the Python package ${listed([...new Set(added.map(({ name }) => name))])}`,
    `${added.map(({ path, module, name }) => `${path} imports ${module}, from the package ${name}.`).join('\n')}
It happens to be installed on this machine, and a fresh clone would lack it. Name it in pyproject.toml or a requirements file, or do without it.`,
    'check',
  );
}

async function importsOfUnnamed(git: Git, tree: string, packages: readonly PythonPackage[]) {
  const lines = await linesMatching(git, tree, '^[[:space:]]*(import|from) ', ['*.py']);
  if (lines.length === 0) return [];
  const manifests = [
    ...(await linesMatching(git, tree, '.', MANIFESTS)),
    ...(await linesMatching(git, tree, '^name = ', ['*uv.lock', '*poetry.lock', '*pdm.lock'])),
  ];
  const named = namedPackages(
    [TOOLS, ...manifests.map(({ text }) => text.replace(/(?:^|\s)#(?!egg).*/, ''))],
    packages,
  );
  const providers = new Map<string, string | null>();
  for (const one of packages) {
    for (const module of one.modules) {
      if (providers.get(module) !== null) providers.set(module, named.has(one) ? null : one.name);
    }
  }
  return lines.flatMap(({ path, text }) =>
    modulesIn(text).flatMap((module) => {
      const name = providers.get(module);
      return name ? { path, module, name } : [];
    }),
  );
}

/** The packages that these lines mention, and all that those need in turn. */
function namedPackages(lines: readonly string[], packages: readonly PythonPackage[]): Set<PythonPackage> {
  const normal = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');
  const byName = new Map(packages.map((one) => [normal(one.name), one]));
  const named = new Set<PythonPackage>();
  const wanted = new Set(lines.flatMap((line) => line.match(REQUIREMENT) ?? []));
  for (const requirement of wanted) {
    const [name = '', extras] = requirement.split(/[[ =]/);
    const one = byName.get(normal(name));
    if (!one) continue;
    named.add(one);
    const needs = one.requires.filter((line) => extras !== undefined || !/\bextra *==/.test(line));
    for (const line of needs) wanted.add(line.match(REQUIREMENT)?.[0] ?? '');
  }
  return named;
}

function modulesIn(source: string): string[] {
  return [...source.matchAll(IMPORT)].flatMap(
    ([, from, list = '']) => from ?? list.split(',').flatMap((item) => /\w+/.exec(item)?.[0] ?? []),
  );
}
