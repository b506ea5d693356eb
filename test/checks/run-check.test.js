import { expect, test } from 'vitest';
import { runIn } from './results/run.js';

const run = (command, options, files = {}) => runIn(files, command, { readTests: false, ...options });

test('a check runs under CI with stdin closed', async () => {
  expect(await run('cat; echo "CI=$CI"')).toMatchObject({
    passed: true,
    summary: '',
    excerpt: 'CI=true',
    tests: null,
    testCount: null,
  });
});

test('it runs as the sandbox wraps it', async () => {
  const wrap = (command) => ({ ...command, env: { ...command.env, CONFINED: 'yes' } });
  expect((await run('echo $CONFINED', { wrap })).excerpt).toBe('yes');
});

test.each([
  ['exit 3', 'exited with code 3'],
  ['no-such-program', expect.stringMatching(/no-such-program.*not found/)],
  [
    `echo building; echo "src/a.ts(3,1): error TS2304: Cannot find name 'x'."; exit 2`,
    "src/a.ts(3,1): error TS2304: Cannot find name 'x'.",
  ],
])('`%s` is summed up', async (command, summary) => {
  expect(await run(command)).toMatchObject({ passed: false, summary });
});

test('a timeout fails, even when the check then exits cleanly', async () => {
  const result = await run("trap 'exit 0' TERM; echo 1..0; sleep 60 & wait", {
    check: { timeoutMs: 200 },
    readTests: true,
  });
  expect(result).toMatchObject({ passed: false, summary: 'timed out after 0.2s', tests: null });
});

test('an aborted check fails', async () => {
  expect(await run('true', { signal: AbortSignal.abort() })).toMatchObject({ passed: false, summary: 'interrupted' });
});

test('colours, progress bars and secrets stay out of the excerpt', async () => {
  const redact = (text) => text.replaceAll('hunter2', '***');
  const result = await run(String.raw`printf '10%%\r100%%\r\n\033[31mError: bad key hunter2\033[0m\n' >&2; exit 1`, {
    redact,
  });
  expect(result).toMatchObject({ excerpt: '100%\nError: bad key ***', summary: 'Error: bad key ***' });
});

test('a failure in the middle of a flood is kept', async () => {
  const flood = "yes 'ERROR retrying connection' | head -n 200000";
  const failure = 'echo "AssertionError: expected 401"; echo "    at test/auth.test.ts:44:3"';
  const { excerpt, summary } = await run(
    `${flood}; ${failure}; ${flood}; head -c 3000000 /dev/zero | tr '\\0' x; echo; echo the end; exit 1`,
  );
  expect(summary).toBe('auth.test.ts:44 expected 401');
  expect(excerpt).toMatch(/expected 401[^]*the end$/);
  expect(excerpt.length).toBeLessThanOrEqual(4000);
});
