import { posix } from 'node:path';
import { checksOf, type Folder, type Stack } from '../folder.ts';
import { pythonPackagesOf, uvOptionsFor } from '../python-requirements.ts';

export const PYTHON_MANIFEST =
  /^(?:pyproject\.toml|setup\.(?:py|cfg)|requirements.*\.txt|.*-requirements\.txt|Pipfile|tox\.ini|\.?(?:pytest|mypy)\.ini|\.?ruff\.toml|pyrightconfig\.json|\.flake8|manage\.py)$/;
const TEST_FILE = /^(?:test.*|.*_test)\.py$/;

const POETRY_INSTALL = 'poetry install --no-interaction';
const MANAGERS = [
  { name: 'uv', lockfile: 'uv.lock', install: 'uv sync --frozen', unlocked: 'uv sync' },
  { name: 'poetry', lockfile: 'poetry.lock', install: POETRY_INSTALL, unlocked: POETRY_INSTALL },
  { name: 'pdm', lockfile: 'pdm.lock', install: 'pdm sync', unlocked: 'pdm install' },
  { name: 'pipenv', lockfile: 'Pipfile.lock', install: 'pipenv sync --dev', unlocked: 'pipenv sync --dev' },
];

interface PythonEnvironment {
  label: string;
  python: string;
  tool: (name: string) => string;
  setup: string[];
  activation?: string;
}

export function pythonStack(folder: Folder): Stack | null {
  const manifests = folder.names.filter((name) => PYTHON_MANIFEST.test(name));
  const tests = findTests(folder);
  if (manifests.length === 0 && !tests) return null;
  const declared = [...manifests, ...manifests.map((name) => folder.read(name))].join('\n').replace(/#.*/g, '');
  const uses = (tool: string) => new RegExp(`(?<![\\w-])${tool}(?![a-z])`).test(declared);
  const environment = environmentOf(folder, declared);
  const { tool, python } = environment;
  const { names, isLocked } = pythonPackagesOf(folder);
  // Many projects leave it to their developers to have pytest. Only a lockfile shows that it is not there.
  const installs = (name: string) => names.has(name) || (name === 'pytest' && !isLocked);
  const linters = [
    { name: 'ruff', isUsed: uses('ruff'), run: `${tool('ruff')} check .` },
    { name: 'flake8', isUsed: /^\[flake8\]/m.test(declared), run: tool('flake8') },
  ];
  const typeCheckers = [
    { name: 'mypy', isUsed: uses('mypy(?![_-]ext)'), run: tool('mypy') + mypyTarget(folder, declared) },
    { name: 'pyright', isUsed: uses('pyright(?:config)?'), run: tool('pyright') },
  ];
  // One that is only configured is still given, so that the user is told why it is left out.
  const best = (choices: typeof linters) =>
    (choices.find(({ name, isUsed }) => isUsed && installs(name)) ?? choices.find(({ isUsed }) => isUsed))?.run;
  const checks = checksOf(
    ['lint', best(linters)],
    ['typecheck', best(typeCheckers)],
    ['test', testCommand(folder, environment, tests, uses('pytest'), declared)],
  );
  return {
    toolchain: 'python',
    label: environment.label,
    checks,
    setup: environment.setup,
    tools: /\b(?:python[\d.]*|pytest|unittest|tox|nox|ruff|flake8|mypy|pyright|uv|poetry|pdm)\b/,
    coversSubfolders: checks.some(({ kind }) => kind === 'test'),
    installs,
    launch(program) {
      if (program.startsWith('python')) return python;
      if (program === 'manage.py') return `${python} ${program}`;
      return /^(?:pytest|unittest)$/.test(program) ? `${python} -m ${program}` : tool(program);
    },
    activation: environment.activation,
  };
}

interface Tests {
  /** Where they are, relative to the project. */
  path: string;
  sample: string;
  isPackage: boolean;
  /** The test files to name on the command line, because pytest would not collect any by itself. */
  uncollected: string[];
}

function findTests(folder: Folder): Tests | null {
  const roots = ['tests', 'test'].filter((name) => folder.has(name));
  const nested = roots.flatMap((root) => folder.child(root).subfolders.map((name) => `${root}/${name}`));
  for (const path of [...roots, '.', ...nested.slice(0, 20)]) {
    const inner = path === '.' ? folder : folder.child(path);
    const files = inner.names.filter((name) => TEST_FILE.test(name)).slice(0, 5);
    if (files.length === 0) continue;
    const samples = files.map((name) => inner.read(name));
    return {
      path,
      sample: samples.join('\n') + (inner.has('conftest.py') ? '\nimport pytest' : ''),
      isPackage: inner.has('__init__.py'),
      uncollected: inner.names.some((name) => /^test_|_test\.py$/.test(name))
        ? []
        : files.filter((name) => /^tests?\.py$/.test(name)).map((name) => posix.join(path, name)),
    };
  }
  return null;
}

function testCommand(
  folder: Folder,
  environment: PythonEnvironment,
  tests: Tests | null,
  pytest: boolean,
  declared: string,
) {
  const isConfigured = /^\[(?:tool[.:])?pytest/m.test(declared);
  const command = [environment.python, '-m pytest', ...(isConfigured ? [] : (tests?.uncollected ?? []))].join(' ');
  // With nothing to collect pytest fails, so a bare dependency on it is not yet a check.
  if (pytest && (tests || isConfigured || hasTestsInPackages(folder))) return command;
  if (folder.has('manage.py')) return `${environment.python} manage.py test`;
  if (!tests) return null;
  if (!tests.sample.includes('TestCase') || /^(?:import pytest|from pytest|def test)/m.test(tests.sample))
    return command;
  const found = tests.path === '.' || tests.isPackage;
  return `${environment.python} -m unittest discover${found ? '' : ` -s ${tests.path}`}`;
}

function hasTestsInPackages(folder: Folder): boolean {
  const packages = [folder, folder.child('src')].flatMap((inner) => inner.subfolders.map((name) => inner.child(name)));
  return packages.some((inner) => findTests(inner) !== null);
}

function mypyTarget(folder: Folder, declared: string): string {
  const section = /^\[(?:tool\.)?mypy\](?:\r?\n(?!\[).*)*/m.exec(declared)?.[0] ?? '';
  if (/^(?:files|packages|modules) *=/m.test(section)) return '';
  return folder.has('src') ? ' src' : ' .';
}

function environmentOf(folder: Folder, declared: string): PythonEnvironment {
  const roots = [...folder.upward()].filter(
    (root) => root === folder || root.read('pyproject.toml').includes('[tool.uv.workspace]'),
  );
  const locked = MANAGERS.find(({ lockfile }) => roots.some((root) => root.has(lockfile)));
  const manager =
    locked ??
    MANAGERS.find(({ name }) => new RegExp(`^\\[tool\\.${name}(?:\\]|\\.(?!build|version))`, 'm').test(declared));
  if (manager) {
    const tool = (name: string) => `${manager.name} run ${name}`;
    const setup = [(locked ? manager.install : manager.unlocked) + (manager.name === 'uv' ? uvOptionsFor(folder) : '')];
    return {
      label: `Python (${manager.name})`,
      python: tool('python'),
      tool,
      setup,
      activation: `${manager.name} run`,
    };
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
