import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { runIn } from './run.js';

const recorded = (name) => readFileSync(new URL(`../../fixtures/results/${name}`, import.meta.url), 'utf8');

/** Shell code by which a stand-in finds where it was asked to put its report. */
const DESTINATIONS = {
  jest: `$(echo "$*" | sed 's/.*--outputFile=\\([^ ]*\\).*/\\1/')`,
  pytest: '${PYTEST_ADDOPTS##*--junitxml=}',
  mvn: '$(mkdir -p target/surefire-reports; echo target/surefire-reports/TEST-a.xml)',
};

/** Runs a command whose program replays a real run, recorded in `/project`. */
function replay(run, name, { report, exitCode = 1, edit = (text) => text } = {}) {
  const [program] = run.split(' ');
  const show = (file) => `sed "s#/project#$PWD#g" ${file}`;
  const write = report ? `${show('report')} > "${DESTINATIONS[program]}"` : '';
  const files = { output: edit(recorded(`${name}.txt`)), report: report ? recorded(`${name}.${report}`) : '' };
  return runIn({ ...files, [`bin/${program}`]: `#!/bin/sh\n${show('output')}\n${write}\nexit ${exitCode}\n` }, run);
}

test.each([
  ['jest', 'jest', 'json', ['a.test.js > auth > rejects'], 'a.test.js:1 Expected: 401 Received: 200', 4],
  ['runner', 'mocha', null, ['test/a.js > auth rejects'], expect.any(String), null],
  ['tape t.js', 'tape', null, ['auth > should be strictly equal (2)'], expect.stringContaining('t.js:1'), 2],
  ['pytest', 'pytest', 'xml', ['tests.test_a > test_rejects'], 'test_a.py:4 assert 200 == 401', 3],
  ['python3 -m unittest', 'unittest', null, ['test_a.Auth > test_rejects'], 'test_a.py:5 200 != 401', 2],
  [
    'go test ./...',
    'go',
    null,
    ['example.com/m/a > TestRejects/sub', 'example.com/m/a > TestRejects'],
    'a_test.go:4: got 200, want 401',
    null,
  ],
  ['cargo test', 'cargo', null, ['demo > src/lib.rs > rejects'], 'lib.rs:6 assertion `left == right` failed', 4],
  ['mvn -B test', 'maven', 'xml', ['demo.AuthTest > rejects'], 'AuthTest.java:1 expected: <401> but was: <200>', 2],
])('`%s` names its failing tests', async (run, name, report, failed, summary, testCount) => {
  const result = await replay(run, name, { report });
  expect(result).toMatchObject({ summary, testCount, tests: { failed } });
  expect(result.tests.passed).not.toEqual([]);
});

test.each([
  ['jest', 'jest-broken', { report: 'json' }],
  ['jest --bail', 'jest', { report: 'json' }],
  [
    'jest',
    'jest',
    { report: 'json', edit: (text) => `${text}Jest: "global" coverage threshold for lines (90%) not met: 80%\n` },
  ],
  ['jest', 'jest', { report: 'json', exitCode: 137 }],
  ['runner', 'mocha-hook', {}],
  ['pytest', 'pytest-broken', { report: 'xml' }],
  ['pytest -xq', 'pytest', { report: 'xml' }],
  ['python3 -m unittest', 'unittest-broken', {}],
  ['go test ./...', 'go-broken', {}],
  ['go test ./...', 'go-panic', {}],
  ['go test -failfast ./...', 'go', {}],
  ['cargo test', 'cargo-early', {}],
  ['cargo test', 'cargo-abort', {}],
  ['cargo test', 'cargo-broken', {}],
  ['mvn verify', 'maven', { report: 'xml' }],
  ['mvn test', 'maven', { report: 'xml', edit: (text) => `${text}\n[INFO] web ........ SKIPPED\n` }],
])('`%s` explains nothing in %s', async (run, name, options) => {
  expect(await replay(run, name, options)).toMatchObject({ passed: false, tests: null });
});

test.each([
  ['pnpm test', 'jest', /^run test --json /],
  ['yarn test', 'jest', /^test --json /],
  ['yarn test', 'npm run unit', /^test$/],
  ['yarn test', 'jest && eslint .', /^test$/],
])('`%s` of the script `%s` gets only arguments that will reach the runner', async (run, script, given) => {
  const manifest = JSON.stringify({ scripts: { test: script, unit: 'jest' } });
  const { excerpt } = await runIn(
    { 'package.json': manifest, [`bin/${run.split(' ')[0]}`]: '#!/bin/sh\necho "$@"' },
    run,
  );
  expect(excerpt).toMatch(given);
});

describe('TAP', () => {
  const read = async (tap, exitCode = 1) =>
    (await runIn({ tap, 'bin/runner': `#!/bin/sh\ncat tap\nexit ${exitCode}` }, 'runner')).tests;

  test('is read through CRLF, directives and diagnostics', async () => {
    const tap =
      '1..4\nok 1 - a\nnot ok 2 - b\n  ---\n  message: |\n    ok 9\n  ...\nnot ok 3 c # TODO soon\nok 4 d # skip\n';
    expect(await read(tap.replaceAll('\n', '\r\n'))).toEqual({ failed: ['b'], passed: ['a'] });
  });

  test('never numbers a namesake into the name of another test', async () => {
    expect((await read('not ok a\nnot ok a (2)\nnot ok a\n1..3\n')).failed).toEqual(['a', 'a (2)', 'a (2) (2)']);
  });

  test.each([
    ['a truncated plan', '1..3\nok 1\nnot ok 2 - b\n', 1],
    ['no plan', 'not ok 1 - a\n', 1],
    ['a bail-out', '1..1\nnot ok 1 - a\nBail out! no database\n', 1],
    ['a truncated subtest', '# Subtest: s\n    1..2\n    not ok 1 - a\nnot ok 1 - s\n1..1\n', 1],
    ['no failure behind a failing exit', '1..1\nok 1 - a\n', 1],
    ['a failure behind a clean exit', '1..1\nnot ok 1 - a\n', 0],
  ])('explains nothing with %s', async (_name, tap, exitCode) => {
    expect(await read(tap, exitCode)).toBeNull();
  });
});

describe('a results file', () => {
  const XML =
    '\uFEFF<testsuite name="s" failures="1"><testcase name="a &amp; b"><failure/></testcase><testcase name="c"/></testsuite>';
  const read = async (files, action) =>
    (
      await runIn({ ...files, 'bin/runner': `#!/bin/sh\n${action}\nexit 1` }, 'runner', {
        check: { results: 'out/*.xml' },
      })
    ).tests;

  test('may be printed', async () => {
    const { tests } = await runIn({ source: XML.slice(1), 'bin/runner': '#!/bin/sh\ncat source\nexit 1' }, 'runner');
    expect(tests).toEqual({ failed: ['s > a & b'], passed: ['s > c'] });
  });

  test('counts when this run wrote it', async () => {
    const files = { source: XML, 'out/stale.xml': XML.replace('"s"', '"stale"') };
    expect(await read(files, 'cp source out/new.xml')).toEqual({ failed: ['s > a & b'], passed: ['s > c'] });
  });

  test.each([
    ['is left from an earlier run', { 'out/a.xml': XML }, ''],
    ['is cut off', { source: XML.slice(0, -12), 'out/keep': '' }, 'cp source out/a.xml'],
    [
      'counts more failures than it names',
      { source: XML.replace('"1"', '"2"'), 'out/keep': '' },
      'cp source out/a.xml',
    ],
  ])('explains nothing when it %s', async (_name, files, action) => {
    expect(await read(files, action)).toBeNull();
  });
});
