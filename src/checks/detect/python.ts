import { posix } from 'node:path';
import type { DetectedCheck, Folder, Stack } from './folder.ts';

export const PYTHON_MANIFEST =
  /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements.*\.txt|.*-requirements\.txt|Pipfile|tox\.ini|\.?(?:pytest|mypy)\.ini|\.?ruff\.toml|pyrightconfig\.json|\.flake8|manage\.py)$/;
const TEST_FILE = /^(?:test.*|.*_test)\.py$/;

const MANAGERS = [
  { name: 'uv', lockfile: 'uv.lock', install: 'uv sync --frozen' },
  { name: 'poetry', lockfile: 'poetry.lock', install: 'poetry install --no-interaction' },
  { name: 'pdm', lockfile: 'pdm.lock', install: 'pdm sync' },
  { name: 'pipenv', lockfile: 'Pipfile.lock', install: 'pipenv sync --dev' },
];

interface Toolbox {
  label: string;
  python: string;
  tool: (name: string) => string;
  setup: string[];
}

export function pythonStack(folder: Folder): Stack | null {
  const manifests = folder.names.filter((name) => PYTHON_MANIFEST.test(name));
  const tests = findTests(folder);
  if (manifests.length === 0 && !tests) return null;
  const declared = [...manifests, ...manifests.map((name) => folder.read(name))].join('\n').replace(/#.*/g, '');
  const uses = (tool: string) => new RegExp(`(?<![\\w-])${tool}(?![a-z])`).test(declared);
  const box = toolboxOf(folder, declared);
  const checks: DetectedCheck[] = [];
  if (uses('ruff')) checks.push({ kind: 'lint', run: `${box.tool('ruff')} check .` });
  else if (/^\[flake8\]/m.test(declared)) checks.push({ kind: 'lint', run: box.tool('flake8') });
  if (uses('mypy(?![_-]ext)')) {
    checks.push({ kind: 'typecheck', run: box.tool('mypy') + mypyTarget(folder, declared) });
  } else if (uses('pyright(?:config)?')) checks.push({ kind: 'typecheck', run: box.tool('pyright') });
  const test = testCommand(folder, box, tests, uses('pytest'), declared);
  if (test) checks.push({ kind: 'test', run: test });
  return {
    label: box.label,
    checks,
    setup: box.setup,
    tools: /\b(?:python[\d.]*|pytest|unittest|tox|nox|ruff|flake8|mypy|pyright|uv|poetry|pdm)\b/,
    coversSubfolders: checks.some(({ kind }) => kind === 'test'),
  };
}

interface Tests {
  /** Where they are, relative to the project. */
  place: string;
  sample: string;
  isPackage: boolean;
  /** Where pytest would find none of them by itself, their paths. */
  uncollected: string[];
}

function findTests(folder: Folder): Tests | null {
  const roots = ['tests', 'test'].filter((name) => folder.has(name));
  const nested = roots.flatMap((root) => folder.child(root).subfolders.map((name) => `${root}/${name}`));
  for (const place of [...roots, '.', ...nested.slice(0, 20)]) {
    const home = place === '.' ? folder : folder.child(place);
    const files = home.names.filter((name) => TEST_FILE.test(name)).slice(0, 5);
    if (files.length === 0) continue;
    const samples = files.map((name) => home.read(name));
    return {
      place,
      sample: samples.join('\n') + (home.has('conftest.py') ? '\nimport pytest' : ''),
      isPackage: home.has('__init__.py'),
      uncollected: home.names.some((name) => /^test_|_test\.py$/.test(name))
        ? []
        : files.filter((name) => /^tests?\.py$/.test(name)).map((name) => posix.join(place, name)),
    };
  }
  return null;
}

function testCommand(folder: Folder, box: Toolbox, tests: Tests | null, pytest: boolean, declared: string) {
  const isConfigured = /^\[(?:tool[.:])?pytest/m.test(declared);
  const command = [box.python, '-m pytest', ...(isConfigured ? [] : (tests?.uncollected ?? []))].join(' ');
  // With nothing to collect pytest fails, so a bare dependency on it is not yet a check.
  if (pytest && (tests || isConfigured || hasTestsInPackages(folder))) return command;
  if (folder.has('manage.py')) return `${box.python} manage.py test`;
  if (!tests) return null;
  if (!tests.sample.includes('TestCase') || /^(?:import pytest|from pytest|def test)/m.test(tests.sample))
    return command;
  const found = tests.place === '.' || tests.isPackage;
  return `${box.python} -m unittest discover${found ? '' : ` -s ${tests.place}`}`;
}

function hasTestsInPackages(folder: Folder): boolean {
  const packages = [folder, folder.child('src')].flatMap((home) => home.subfolders.map((name) => home.child(name)));
  return packages.some((home) => findTests(home) !== null);
}

function mypyTarget(folder: Folder, declared: string): string {
  const section = /^\[(?:tool\.)?mypy\](?:\r?\n(?!\[).*)*/m.exec(declared)?.[0] ?? '';
  if (/^(?:files|packages|modules) *=/m.test(section)) return '';
  return folder.has('src') ? ' src' : ' .';
}

function toolboxOf(folder: Folder, declared: string): Toolbox {
  const homes = [...folder.upward()].filter(
    (home) => home === folder || home.read('pyproject.toml').includes('[tool.uv.workspace]'),
  );
  const locked = MANAGERS.find(({ lockfile }) => homes.some((home) => home.has(lockfile)));
  const manager =
    locked ??
    MANAGERS.find(({ name }) => new RegExp(`^\\[tool\\.${name}(?:\\]|\\.(?!build|version))`, 'm').test(declared));
  if (manager) {
    const tool = (name: string) => `${manager.name} run ${name}`;
    return { label: `Python (${manager.name})`, python: tool('python'), tool, setup: locked ? [locked.install] : [] };
  }
  const venv = ['.venv', 'venv', 'env'].find((name) => folder.has(name) && folder.child(name).has('pyvenv.cfg', 'bin'));
  if (!venv) return { label: 'Python', python: 'python3', tool: (name) => name, setup: [] };
  const tool = (name: string) => `${venv}/bin/${name}`;
  const lists = folder.names.filter((name) => /requirements.*\.txt$/.test(name)).map((name) => `-r ${name}`);
  const wanted = [...lists, ...(folder.has('setup.py') || /^\[project\]/m.test(declared) ? [editable(declared)] : [])];
  const install = wanted.length > 0 ? [`${tool('python')} -m pip install ${wanted.join(' ')}`] : [];
  return { label: 'Python (venv)', python: tool('python'), tool, setup: [`python3 -m venv ${venv}`, ...install] };
}

function editable(declared: string): string {
  const extras = declared.match(/^(?:dev|tests?)(?= *= *\[)/gm);
  return extras ? `-e '.[${[...new Set(extras)].join(',')}]'` : '-e .';
}
