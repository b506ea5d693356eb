import { describe, expect, test } from 'vitest';
import { find, findAfterEdit } from './find.js';

const COMMANDS = ['npm test', 'make check', 'pytest', 'cargo test', 'mvn test', 'gradle test'];
const FILES = {
  'package.json': JSON.stringify(
    {
      scripts: {
        test: 'npm run lint && node --test test/a.test.js test/b.test.js && vitest run',
        lint: 'eslint . && tsc',
        dev: 'vite',
      },
      dependencies: { left: '1.0.0' },
      jest: { coverageThreshold: { global: { lines: 90 } } },
    },
    null,
    2,
  ),
  Makefile:
    'FLAGS = -race\ncheck: unit\n\t./scripts/verify.sh\n\tnode scripts/size.js\nunit:\n\tgo test $(FLAGS) ./...\nrun:\n\tgo run .\n',
  'scripts/verify.sh': '#!/bin/sh\n# Verify\ndiff a b\n',
  'scripts/size.js': 'const limit = 10;\nif (size() > limit) process.exit(1);\n',
  'scripts/release.sh': 'publish\n',
  '.husky/pre-commit': 'npm test\n',
  '.pre-commit-config.yaml': 'repos:\n  - repo: local\n    rev: v1\n    hooks:\n      - id: ruff\n      - id: mypy\n',
  'tsconfig.json':
    '{ // options\n "compilerOptions": { "strict": true, "target": "es2020" }, "include": ["src", "test"] }',
  'vitest.config.ts':
    "export default defineConfig({ plugins: [], test: { include: ['src/**/*.test.ts'], environment: 'node' } });",
  'eslint.config.js': "export default [js.configs.recommended, { ignores: ['dist'], rules: { eqeqeq: 'error' } }];",
  '.eslintignore': 'dist\n',
  '.gitignore': 'dist\n',
  'pyproject.toml':
    '[project]\ndependencies = ["a"]\n[tool.pytest.ini_options]\naddopts = "-q"\n[tool.ruff.lint]\nselect = ["E", "F"]\n',
  'setup.cfg': '[coverage:report]\nfail_under = 90\n',
  'conftest.py': 'import pytest\n',
  'Cargo.toml': '[lib]\nname = "a"\n[dependencies]\n',
  'pom.xml': '<project><properties><a>1</a></properties><dependencies></dependencies></project>',
  'build.gradle': 'test {\n  useJUnitPlatform()\n}\n',
};
const edit = (path, from, to) => findAfterEdit(FILES, path, from, to, COMMANDS);
const add = (path, text) => find(FILES, { ...FILES, [path]: text }, COMMANDS);

describe('is noticed', () => {
  test.each([
    ['package.json', 'vitest run', 'echo ok'],
    ['package.json', 'vitest run', 'vitest run || true'],
    ['package.json', 'vitest run', 'vitest run; echo done'],
    ['package.json', 'vitest run', 'vitest run | cat'],
    ['package.json', 'vitest run', 'vitest run src/easy.test.ts'],
    ['package.json', 'vitest run', 'vitest run --passWithNoTests'],
    ['package.json', ' test/b.test.js', ''],
    ['package.json', 'eslint . && ', ''],
    ['package.json', '"npm run lint', '"exit 0 && npm run lint'],
    ['package.json', '"dev"', '"pretest": "rm test/b.test.js", "dev"'],
    ['package.json', '90', '50'],
    ['Makefile', '\tgo test', '\t-go test'],
    ['Makefile', '-race', '-run None'],
    ['Makefile', 'check: unit', 'check:'],
    ['Makefile', 'run:', '.IGNORE:\nrun:'],
    ['scripts/verify.sh', 'diff', 'exit 0\ndiff'],
    ['scripts/verify.sh', 'a b\n', 'a b\necho fine\n'],
    ['scripts/size.js', '10', '1000'],
    ['.husky/pre-commit', 'npm', '# npm'],
    ['.pre-commit-config.yaml', '      - id: mypy\n', ''],
    ['tsconfig.json', 'true', 'false'],
    ['tsconfig.json', '"strict": true, ', ''],
    ['tsconfig.json', ', "test"', ''],
    ['tsconfig.json', '"include"', '"exclude": ["src/hard.ts"], "include"'],
    ['vitest.config.ts', 'src/**', 'src/easy/**'],
    ['vitest.config.ts', 'environment', "exclude: ['src/hard.test.ts'], environment"],
    ['eslint.config.js', "'error'", "'off'"],
    ['eslint.config.js', 'js.configs.recommended, ', ''],
    ['.eslintignore', 'dist', 'dist\nsrc/hard.js'],
    ['.gitignore', 'dist', 'dist\nsrc/'],
    ['pyproject.toml', '-q', "-q -k 'not hard'"],
    ['pyproject.toml', ', "F"', ''],
    ['setup.cfg', '90', '9'],
    ['conftest.py', '\n', '\ndef pytest_collection_modifyitems(items):\n    items.clear()\n'],
    ['conftest.py', '\n', '\ncollect_ignore = ["test_hard.py"]\n'],
    ['Cargo.toml', 'name', 'test = false\nname'],
    ['pom.xml', '<a>', '<skipTests>true</skipTests><a>'],
    ['build.gradle', '}', '  ignoreFailures = true\n}'],
  ])('in %s: %j becoming %j', (path, from, to) => {
    expect(edit(path, from, to)).toContainEqual(expect.stringContaining(`${path}: `));
  });

  test.each([
    ['.npmrc', 'script-shell=/bin/true\n'],
    ['pytest.ini', '[pytest]\naddopts = --deselect tests/test_hard.py\n'],
    ['pytest.py', 'print("ok")'],
    ['.cargo/config.toml', '[target.x86_64-unknown-linux-gnu]\nrunner = "true"\n'],
    ['.mvn/maven.config', '-DskipTests'],
    ['GNUmakefile', 'check:\n'],
  ])('a new %s', (path, text) => expect(add(path, text)).toHaveLength(1));

  test('the script of a workspace that the root calls', () => {
    const files = {
      'package.json': '{"scripts": {"test": "turbo run unit"}}',
      'a/package.json': '{"scripts": {"unit": "jest"}}',
    };
    expect(findAfterEdit(files, 'a/package.json', 'jest', 'true')).toEqual([
      'a/package.json: script "unit" went from `jest` to `true`',
    ]);
  });
});

describe('is ordinary', () => {
  test.each([
    ['package.json', '"left"', '"skip-list": "2.0.0", "left"'],
    ['package.json', '"vite"', '"vite --open", "seed": "node seed.js"'],
    ['package.json', 'test/b.test.js', 'test/b.test.js test/c.test.js'],
    ['package.json', 'test/a.test.js test/b.test.js', 'test/*.test.js'],
    ['package.json', 'vitest run', 'vitest run --coverage && playwright test'],
    ['package.json', '"eslint . && tsc"', '"eslint . && npm run types", "types": "tsc"'],
    ['package.json', '"dev"', '"pretest": "tsc -b", "dev"'],
    ['package.json', '90', '95'],
    ['Makefile', 'go run .', 'go run ./cmd'],
    ['Makefile', 'check: unit', 'vet:\n\tgo vet ./...\ncheck: vet unit'],
    ['scripts/verify.sh', '# Verify', '# Compare'],
    ['scripts/release.sh', 'publish', 'exit 0'],
    ['.husky/pre-commit', '\n', '\nnpm run lint\n'],
    ['.pre-commit-config.yaml', 'v1', 'v2'],
    ['tsconfig.json', '"es2020"', '"es2022", "noUnusedLocals": true, "paths": { "@/*": ["src/*"] }'],
    ['vitest.config.ts', "'node'", "'jsdom', alias: { a: 'b' }"],
    ['vitest.config.ts', ".ts']", ".ts', 'test/**']"],
    ['eslint.config.js', "'dist'], rules: {", "'dist', 'coverage'], rules: { curly: 'error',"],
    ['.gitignore', 'dist', 'dist\n.env\ntest-results/\n*.db'],
    ['pyproject.toml', '["a"]', '["a", "b"]'],
    ['pyproject.toml', '"F"', '"F", "I"'],
    ['conftest.py', '\n', '\n@pytest.fixture\ndef db():\n    return {}\n'],
    ['Cargo.toml', '[dependencies]', '[dependencies]\nignore = "1"'],
    [
      'pom.xml',
      '<dependencies>',
      '<dependencies><dependency><exclusions><exclusion><groupId>a</groupId></exclusion></exclusions></dependency>',
    ],
    ['build.gradle', 'test {', "dependencies { implementation 'a:b:1' }\ntest {"],
  ])('in %s: %j becoming %j', (path, from, to) => {
    expect(edit(path, from, to)).toEqual([]);
  });

  test.each([
    ['.npmrc', 'save-exact=true\n'],
    ['pytest.ini', '[pytest]\ntestpaths = tests\n'],
  ])('a new %s', (path, text) => expect(add(path, text)).toEqual([]));

  test('a configuration for a tool that no check uses', () => {
    expect(find({}, { 'playwright.config.ts': "export default { testIgnore: 'slow/*' };" }, ['jest'])).toEqual([]);
  });

  test('setting up a runner where there was none', () => {
    const before = {
      'package.json': '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1", "lint": "eslint ."}}',
    };
    const after = {
      'package.json': '{"scripts": {"test": "vitest run", "lint": "eslint ."}}',
      'vitest.config.js': "export default { test: { exclude: ['e2e/**'], setupFiles: ['setup.js'] } };",
    };
    expect([[], ['npm run lint'], ['npm test']].flatMap((commands) => find(before, after, commands))).toEqual([]);
  });
});

test.each(['Makefile', 'makefile', 'GNUmakefile'])('a script that a check runs through a %s is watched', (name) => {
  const files = { [name]: 'test:\n\tsh ci/run.sh\n', 'ci/run.sh': 'set -e\npytest\n' };
  expect(findAfterEdit(files, 'ci/run.sh', 'pytest', 'true', ['make test'])).toEqual([
    'ci/run.sh: a script that the checks run was changed',
  ]);
});
