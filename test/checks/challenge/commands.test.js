import { expect, test } from 'vitest';
import { changedTestsIn } from '../../../src/checks/challenge/changed-tests.ts';
import { commandsFor, withoutLinters } from '../../../src/checks/challenge/commands.ts';
import { scratch } from '../../support/scratch.js';

const JS = "it('adds', () => {});";
const JAVA = 'class PriceTest { @Test void adds() {} }';
const scripts = (script) => JSON.stringify({ scripts: { test: script } });
const withoutPath = (command) => command.replaceAll(/export PATH=\S+ && /g, '');

test.each([
  ['npm test', { 'package.json': scripts('eslint . && jest --ci') }, 'src/a.test.js', JS, 'jest --ci src/a.test.js'],
  [
    'npm test',
    { 'package.json': scripts("mocha -r ./hooks.js 'test/**/*.js'") },
    'test/a.js',
    JS,
    'mocha -r ./hooks.js test/a.js',
  ],
  [
    'npm test',
    { 'package.json': scripts('tsc && node --test dist/') },
    'src/a.test.ts',
    JS,
    'tsc && node --test dist/',
  ],
  [
    'cd web && npm test',
    { 'web/package.json': scripts('vitest run') },
    'web/a.test.ts',
    JS,
    'cd web && vitest run a.test.ts',
  ],
  [
    'uv run pytest -q tests',
    { 'tests/b.py': '' },
    'tests/test_a.py',
    'def test_a(): pass',
    'uv run pytest -q tests/test_a.py',
  ],
  [
    'go test -tags db ./...',
    {},
    'db/a_test.go',
    'func TestA(t *testing.T) {}',
    "cd db && go test -tags db -vet=off -run '^(TestA)$' .",
  ],
  [
    'cargo test --workspace',
    { 'a/Cargo.toml': '' },
    'a/src/x/y.rs',
    '#[test]\nfn adds() {}',
    'cd a && cargo test --tests --no-fail-fast -- adds',
  ],
  ['./gradlew check', {}, 'core/src/test/java/PriceTest.java', JAVA, "./gradlew :core:test --tests '*PriceTest'"],
  ['mvn -q test', {}, 'src/test/java/PriceTest.java', JAVA, expect.stringMatching(/^mvn test '?-Dtest=PriceTest/)],
  ['vitest run', {}, 'test/a.test-d.ts', JS, undefined],
  ['npm test', { 'package.json': scripts('ava') }, 'test/a.js', JS, undefined],
])('with the check "%s", runs only the changed tests (%#)', async (check, files, path, after, expected) => {
  const tests = await changedTestsIn([{ path, status: 'added', before: '', after }]);
  expect(commandsFor(tests, [check], scratch(files)).map(withoutPath)[0]).toEqual(expected);
});

test("a task's check loses its linters, and keeps its build", () => {
  const root = scratch({ 'package.json': scripts('prettier --check . && tsc --noEmit && tsup && node --test') });
  expect(withoutPath(withoutLinters('npm test', root))).toBe('tsup && node --test');
  expect(withoutLinters('mypy . && pytest | tail', root)).toBe('mypy . && pytest | tail');
});
