import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { runIn } from './run.js';

const scripts = (all) => ({ 'package.json': JSON.stringify({ scripts: all }) });

describe('node --test', () => {
  const suite = (body) =>
    `const { describe, test, before } = require('node:test');\nconst assert = require('node:assert');\n${body}`;
  const FAILING = "test('rejects', () => assert.equal(200, 401));";
  const files = {
    'a.test.js': suite(`describe('auth', () => { ${FAILING} test('ok', () => {}); test.todo('later'); });`),
  };

  test('names tests by file and suite, through nested scripts', async () => {
    const project = {
      ...files,
      ...scripts({ test: 'npm run unit', pretest: 'echo ready', unit: 'node --test' }),
      'b.test.js': suite(FAILING + FAILING),
    };
    expect(await runIn(project, 'npm test')).toMatchObject({
      passed: false,
      summary: 'a.test.js:3 200 == 401',
      testCount: 5,
      tests: {
        failed: ['a.test.js > auth > rejects', 'b.test.js > rejects', 'b.test.js > rejects (2)'],
        passed: ['a.test.js > auth > ok'],
      },
    });
  });

  test('keeps the reporter that the command chose', async () => {
    const { tests, excerpt } = await runIn(files, 'node --test --test-reporter=tap');
    expect(tests.failed).toEqual(['a.test.js > auth > rejects']);
    expect(excerpt).toContain('not ok 1 - rejects');
  });

  test('reads a chain whose last step failed', async () => {
    const { tests } = await runIn(
      { ...files, 'b.test.js': suite("test('b', () => {});") },
      'node --test b.test.js && node --test a.test.js',
    );
    expect(tests.failed).toEqual(['a.test.js > auth > rejects']);
  });

  test.each([
    ['a file does not load', 'syntax error('],
    [
      'a file dies after a failure',
      `${FAILING} test('dies', () => new Promise(() => setTimeout(process.exit, 100, 1)));`,
    ],
    ['a hook fails', "describe('db', () => { before(() => assert.fail()); test('x', () => {}); });"],
  ])('explains nothing when %s', async (_name, body) => {
    expect((await runIn({ ...files, 'b.test.js': suite(body) }, 'node --test')).tests).toBeNull();
  });

  test.each([
    ['node --test && eslint .', {}],
    ['node --test a.test.js && node --test b.test.js', {}],
    ['npm test', scripts({ test: 'node --test && tsc' })],
    ['npm test', scripts({ test: 'node --test', posttest: 'eslint .' })],
    ['sh all.sh', { 'all.sh': 'set -e\nnode --test\nnode other.js\n' }],
    ['node a.test.js && node --test', {}],
  ])('explains nothing when the rest of `%s` never ran', async (run, more) => {
    expect(await runIn({ ...files, ...more }, run)).toMatchObject({ passed: false, tests: null });
  });
});

describe('vitest', () => {
  const program = fileURLToPath(new URL('../../../node_modules/vitest/vitest.mjs', import.meta.url));
  const files = {
    'bin/vitest': `#!/bin/sh\nexec node '${program}' "$@"\n`,
    ...scripts({ test: 'vitest' }),
    'vitest.config.mjs': 'export default { test: { globals: true, bail: 1 } };',
    'a.test.js':
      "describe('auth', () => {\n  test('rejects', () => expect(200).toBe(401));\n  test('ok', () => {});\n});",
  };

  test('runs past a configured bail and names the tests', async () => {
    expect(await runIn(files, 'npm test')).toMatchObject({
      summary: 'a.test.js:2 expected 200 to be 401 // Object.is equality',
      testCount: 2,
      tests: { failed: ['a.test.js > auth > rejects'], passed: ['a.test.js > auth > ok'] },
    });
  });

  test.each([
    ['a file does not load', 'import "./missing.js";'],
    [
      'a rejection is not handled',
      "test('leaks', async () => { Promise.reject(new Error('x')); await new Promise((done) => setTimeout(done)); });",
    ],
  ])('explains nothing when %s', async (_name, text) => {
    expect(await runIn({ ...files, 'b.test.js': text }, 'vitest run')).toMatchObject({ passed: false, tests: null });
  });
});
