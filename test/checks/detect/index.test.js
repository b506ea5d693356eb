import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { affectsDetection, describeStack, detectChecks, detectSetup } from '../../../src/checks/detect/index.ts';
import { scratch } from '../../support/scratch.js';

const pkg = (scripts, rest = {}) => JSON.stringify({ scripts, ...rest });
const node = (scripts, files = {}) => ({ 'package.json': pkg(scripts), ...files });
const project = (files) => scratch({ '.git/HEAD': '', ...files });
const PYTEST = { 'tests/test_a.py': 'def test_a():\n    assert True\n' };
const UNITTEST = 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n';
const MEMBERS = {
  'packages/a/package.json': pkg({ test: 'jest', build: 'tsc' }),
  'packages/b/package.json': pkg({ test: 'jest' }),
};

describe('checks', () => {
  test('come cheapest first', () => {
    const scripts = { test: 'jest', build: 'tsup', 'type-check': 'tsc', lint: 'eslint .', start: 'node .' };
    expect(detectChecks(project(node(scripts)))).toEqual([
      'npm run lint',
      'npm run type-check',
      'npm run build',
      'npm test',
    ]);
  });

  test.each([
    'echo "Error: no test specified" && exit 1',
    'exit 0',
    'true',
    '',
    'node -e "process.exit(0)"',
    'npm run nothing',
    'nodemon --exec mocha',
    'jest -u',
    'jest && npm publish',
    'cypress open',
  ])('leave out the test script %j', (script) => {
    expect(detectChecks(project(node({ test: script, nothing: 'echo later' })))).toEqual([]);
  });

  test.each([
    ['pnpm', node({ test: 'jest' }, { 'pnpm-lock.yaml': '' }), ['pnpm test']],
    ['yarn', node({ test: 'jest' }, { 'yarn.lock': '' }), ['yarn test']],
    ['bun', node({ test: 'bun test' }, { 'bun.lock': '' }), ['bun run test']],
    [
      'packageManager',
      { 'package.json': pkg({ test: 'jest' }, { packageManager: 'pnpm@9.0.0' }), 'yarn.lock': '' },
      ['pnpm test'],
    ],
    ['a BOM', { 'package.json': `\uFEFF${pkg({ test: 'jest' })}\r\n` }, ['npm test']],
    ['a sibling of a watcher', node({ test: 'jest --watchAll', 'test:ci': 'jest' }), ['npm run test:ci']],
    ['a watcher alone', node({ test: 'TZ=UTC jest --watch' }), ['TZ=UTC npx --no-install jest']],
    ['node watching', node({ test: 'node --test --watch' }), ['node --test']],
    ['watching turned off', node({ test: 'jest --watchAll=false' }), ['npm test']],
    ['Angular', node({ test: 'ng test' }), ['npm test -- --watch=false']],
    [
      'scripts that fix or ship',
      node({ lint: 'eslint . --fix', build: 'vite build', postbuild: 'gh-pages -d dist' }),
      [],
    ],
    ['a dev server', node({ build: 'webpack serve' }), []],
    [
      'bare TypeScript',
      { 'package.json': pkg({}, { devDependencies: { typescript: '5' } }), 'tsconfig.json': '{}' },
      ['npx --no-install tsc --noEmit'],
    ],
    [
      'npm workspaces',
      { 'package.json': pkg({}, { workspaces: ['packages/*'] }), ...MEMBERS },
      ['npm run --workspaces --if-present build', 'cd packages/a && npm test', 'cd packages/b && npm test'],
    ],
    [
      'pnpm workspaces with a root script',
      node({ test: 'pnpm -r test' }, { 'pnpm-workspace.yaml': 'packages:\n  - "packages/*"\n', ...MEMBERS }),
      ['pnpm -r run build', 'pnpm test'],
    ],
    [
      'workspaces called by the root',
      { 'package.json': pkg({ test: 'npm test -ws' }, { workspaces: ['packages/b'] }), ...MEMBERS },
      ['npm test'],
    ],
    ['pytest without a manifest', PYTEST, ['python3 -m pytest']],
    ['unittest', { 'tests/test_a.py': UNITTEST }, ['python3 -m unittest discover -s tests']],
    [
      'a test file that pytest passes over',
      { 'requirements.txt': 'pytest', 'test.py': '' },
      ['python3 -m pytest test.py'],
    ],
    ['Python without tests', { 'requirements.txt': 'pytest\nmypy-extensions\n' }, []],
    [
      'uv',
      {
        ...PYTEST,
        'uv.lock': '[[package]]\nname = "ruff"\n[[package]]\nname = "mypy"\n[[package]]\nname = "pytest"\n',
        'pyproject.toml': '[tool.ruff]\n[tool.mypy]\nfiles = ["a"]\n',
      },
      ['uv run ruff check .', 'uv run mypy', 'uv run python -m pytest'],
    ],
    [
      'poetry',
      { ...PYTEST, 'pyproject.toml': '[tool.poetry.group.dev.dependencies]\npyright = "*"\n[tool.pyright]\n' },
      ['poetry run pyright', 'poetry run python -m pytest'],
    ],
    ['a venv', { ...PYTEST, '.venv/pyvenv.cfg': '' }, ['.venv/bin/python -m pytest']],
    ['Go', { 'go.mod': '' }, ['go vet ./...', 'go test ./...']],
    [
      'a Cargo workspace',
      { 'Cargo.toml': '[workspace]\n', 'crates/a/Cargo.toml': '' },
      ['cargo check --workspace --all-targets', 'cargo test --workspace'],
    ],
    ['Maven', { 'pom.xml': '', mvnw: '', 'core/pom.xml': '' }, ['./mvnw -B test']],
    ['Gradle', { 'build.gradle.kts': '' }, ['gradle test']],
    [
      'Make over Go',
      { 'go.mod': '', Makefile: 'GO ?= go\ntest: vet\n\t$(GO) test -race ./...\nvet:\n\t@go vet ./...\n' },
      ['make test'],
    ],
    [
      'Make over npm',
      node({ test: 'jest', lint: 'eslint .' }, { Makefile: 'test:\r\n\tnpm test\r\n' }),
      ['npm run lint', 'make test'],
    ],
    ['Make targets that are no checks', { Makefile: 'test:\n\t@echo none\nlint:\n\truff check --fix\n' }, []],
    [
      'a frontend and a backend',
      {
        'web app/package.json': pkg({ test: 'vitest run' }),
        'backend/go.mod': '',
        'examples/package.json': pkg({ test: 'jest' }),
      },
      ['cd backend && go vet ./...', "cd 'web app' && npm test", 'cd backend && go test ./...'],
    ],
    [
      'Make for one of two folders',
      { Makefile: 'test:\n\tcd api && pytest\n', 'api/tests/test_a.py': '', 'web/package.json': pkg({ test: 'jest' }) },
      ['make test', 'cd web && npm test'],
    ],
  ])('are found for %s', (_name, files, expected) => {
    expect(detectChecks(project(files))).toEqual(expected);
  });

  test.each(['{', '[]', 'null', '{"scripts": 3, "workspaces": [null, ""]}', '{"scripts": {"test": {}}}', '\0\0'])(
    'survive the manifest %j',
    (text) =>
      expect(detectChecks(project({ 'package.json': text, 'pyproject.toml': text, Makefile: text }))).toEqual([]),
  );

  test('use the manager of the monorepo around a package', () => {
    const root = project(
      node({}, { 'pnpm-lock.yaml': '', 'pnpm-workspace.yaml': "packages: ['packages/*']", ...MEMBERS }),
    );
    expect(detectChecks(join(root, 'packages/b'))).toEqual(['pnpm test']);
    expect(describeStack(root)).toEqual(['Node.js (pnpm workspaces)']);
  });
});

test.each([
  [{ 'package-lock.json': '' }, 'npm ci'],
  [{}, 'npm install --no-package-lock'],
  [{ 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile'],
  [{ 'yarn.lock': '', '.yarnrc.yml': '' }, 'yarn install --immutable'],
])('set-up with %j leaves lockfiles alone', (files, install) => {
  const root = project({
    'package.json': pkg({}, { dependencies: { a: '1' } }),
    'api/uv.lock': '',
    'api/pyproject.toml': '',
    ...files,
  });
  expect(detectSetup(root)).toEqual([install, 'cd api && uv sync --frozen']);
});

test('a project with no dependencies needs no set-up', () => {
  expect(detectSetup(project(node({ test: 'node --test' })))).toEqual([]);
});

test('manifests are told by name, at any depth', () => {
  const manifests = ['package.json', 'api/pyproject.toml', 'Makefile', 'requirements-dev.txt', 'a/b/go.mod'];
  expect([...manifests, 'src/a.js', 'node_modules/a/package.json'].filter(affectsDetection)).toEqual(manifests);
});
