import { describe, expect, test } from 'vitest';
import { detect, detectChecks } from '../../../src/checks/detect/index.ts';
import { unrunTests } from '../../../src/checks/detect/unrun-tests.ts';
import { scratch } from '../../support/scratch.js';

const project = (files) => scratch({ '.git/HEAD': '', ...files });
const node = (scripts, ...packages) => ({
  'package.json': JSON.stringify({ scripts, devDependencies: Object.fromEntries(packages.map((name) => [name, '*'])) }),
});
const workflow = (steps, { on = '\n  pull_request:', job = '' } = {}) => ({
  '.github/workflows/ci.yml': `on:${on}\njobs:\n  ci:\n    runs-on: ubuntu-latest\n${job}    steps:\n${steps.map((run) => `      - run: ${run}\n`).join('')}`,
});
const FORMATTED = node({ test: 'vitest run', style: 'prettier --check .' }, 'vitest', 'prettier');

describe("a project's CI", () => {
  test.each(['\n  pull_request:', ' [push, pull_request]', ' pull_request'])('adds its checks, on %j', (on) => {
    const files = { ...FORMATTED, ...workflow(['npm ci', 'npm run style', 'npm test'], { on }) };
    expect(detectChecks(project(files))).toEqual(['npm run style', 'npm test']);
  });

  test.each([
    [{ on: ' push' }, 'it does not run on pull requests'],
    [{ job: '    environment: live\n' }, 'its job has an environment'],
    [{ job: '    env:\n      KEY: ${{ secrets.KEY }}\n' }, 'its job has secrets'],
  ])('is only shown for %j', (options, why) => {
    const { checks, leftOut } = detect(project({ ...FORMATTED, ...workflow(['npm run style'], options) }));
    expect([checks, leftOut]).toMatchObject([['npm test'], [{ run: 'npm run style', why }]]);
  });

  test.each([
    ['prettier --write .', /rewrites files/],
    ['prettier --check . && npm publish', /deploys or publishes/],
    ['prettier --check . && node other.js', /not known to be safe/],
    ['eslint .', /does not install eslint/],
  ])('never gives a script that runs %s', (style, why) => {
    const files = { ...node({ test: 'vitest run', style }, 'vitest', 'prettier'), ...workflow(['npm run style']) };
    const { checks, leftOut } = detect(project(files));
    expect([checks, leftOut[0].why]).toEqual([['npm test'], expect.stringMatching(why)]);
  });

  test('that is not valid YAML is named, and the manifests still count', () => {
    const { checks, leftOut } = detect(project({ ...FORMATTED, '.github/workflows/ci.yml': 'on: [\n' }));
    expect([checks, leftOut[0].why]).toEqual([['npm test'], 'it is not valid YAML']);
  });
});

test.each([
  [
    'PHP beside a package.json',
    {
      ...node({ build: 'vite build' }, 'vite'),
      'composer.json': '{"require-dev":{"phpunit/phpunit":"*"}}',
      'phpunit.xml': '',
    },
    ['npm run build', 'vendor/bin/phpunit'],
  ],
  ['Ruby', { Gemfile: 'gem "rspec"', 'spec/a_spec.rb': '' }, ['bundle exec rspec']],
  ['.NET', { 'App.sln': '"test\\App.Tests.csproj"' }, ['dotnet test']],
  ['Elixir', { 'mix.exs': '', 'test/a_test.exs': '' }, ['mix test']],
  ['Deno', { 'deno.json': '{}', 'a_test.ts': '' }, ['deno test --allow-all']],
  [
    'CMake with a side build for Android',
    { 'CMakeLists.txt': 'project(a)\nenable_testing()\n', 'support/build.gradle': '' },
    [expect.stringMatching(/^cmake -S \. -B build && .* && ctest /)],
  ],
  [
    'a build that migrates',
    node({ build: 'prisma migrate deploy && next build', test: 'jest' }, 'next', 'jest'),
    ['npm test'],
  ],
  [
    'a linter that is configured and not installed',
    { 'pyproject.toml': '[tool.poetry]\n[tool.ruff]\n', 'tests/test_a.py': 'def test_a(): pass\n' },
    ['poetry run python -m pytest'],
  ],
])('the checks of %s', (_, files, expected) => {
  expect(detectChecks(project(files))).toEqual(expected);
});

test('tests that no detected command runs are named', () => {
  const tests = { 'Tests/ATests.swift': '', 'Tests/BTests.swift': '' };
  expect(unrunTests(project(tests)).message).toMatch(/2 test files, such as Tests\/ATests.swift/);
  expect(unrunTests(project({ ...tests, ...FORMATTED }))).toBeNull();
  expect(unrunTests(project({ 'main.swift': '' }))).toBeNull();
});
