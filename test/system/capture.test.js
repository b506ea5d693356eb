import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { capture } from '../../src/system/capture.ts';
import { scratch } from '../support/scratch.js';
import { bundle, isRunning, sh, start } from './children.js';

test('gives the exit code and both streams whole', async () => {
  const input = 'é→\n'.repeat(200_000);
  expect(await capture(sh('cat; echo no >&2; exit 3'), { input })).toEqual({
    exitCode: 3,
    stdout: input,
    stderr: 'no\n',
  });
});

test('arguments, variables and input arrive as they are, whatever they hold', async () => {
  const word = fc.string({ unit: fc.constantFrom(...Array.from('\'"`$\\\r\n %s;&|<>(){}*?!#~=-é😀\uFEFFa')) });
  const property = fc.asyncProperty(word, word, fc.array(word), async (arg, value, pieces) => {
    const input = pieces.join('\0');
    const args = ['-c', 'printf "%s|%s|" "$1" "$VALUE"; /bin/cat', 'sh', arg];
    const result = await capture({ file: '/bin/sh', args, cwd: '/', env: { VALUE: value } }, { input });
    expect(result).toEqual({ exitCode: 0, stdout: `${arg}|${value}|${input}`, stderr: '' });
  });
  await fc.assert(property, { seed: 7, numRuns: 60, examples: [['\uFEFF', '', ['a\r\n']]] });
});

test("output may be longer than execa's default limit", async () => {
  const { exitCode, stdout } = await capture(sh('head -c 101000000 /dev/zero'));
  expect([exitCode, stdout.length]).toEqual([0, 101_000_000]);
});

test('closes stdin, and does not mind unread input', async () => {
  expect((await capture(sh('cat'))).exitCode).toBe(0);
  expect((await capture(sh('true'), { input: 'x'.repeat(2e6) })).exitCode).toBe(0);
});

test('passes on only the given environment', async () => {
  expect((await capture({ file: '/usr/bin/env', args: [], cwd: '/', env: { A: '1', B: undefined } })).stdout).toBe(
    'A=1\n',
  );
});

test.each([{ file: 'no-such-program' }, { cwd: '/no/such/folder' }, { args: ['x'.repeat(3e6)] }, { args: ['\0'] }])(
  'gives 127 for a command that cannot start (%#)',
  async (flaw) => {
    expect(await capture(sh('', flaw))).toMatchObject({
      exitCode: 127,
      stderr: expect.stringMatching(/ENOENT|E2BIG|null bytes/),
    });
  },
);

test('returns while a daemon holds the pipes, and leaves it alone', async () => {
  const pid = Number((await capture(sh('sleep 600 & echo $!'))).stdout);
  expect(isRunning(pid)).toBe(true);
  process.kill(pid);
});

test('stderr can be opened by name, by many commands at once, and a daemon cannot write into a later one', async () => {
  const pid = Number(
    (await capture(sh('(trap "" PIPE; while :; do echo stray >&2; sleep 0.01; done) & echo $!'))).stdout,
  );
  onTestFinished(() => void process.kill(pid));
  const words = Array.from({ length: 10 }, (_, index) => `word${index}\n`);
  const runs = await Promise.all(words.map((input) => capture(sh('cat > /dev/stderr; sleep 0.05'), { input })));
  expect(runs.map(({ stderr }) => stderr)).toEqual(words);
});

test('a timeout is a failure, even if the program then exits with 0', async () => {
  expect((await capture(sh('trap "exit 0" TERM; sleep 600'), { timeoutMs: 50 })).exitCode).toBe(143);
});

test('an abort lets the program clean up, and an earlier one starts nothing', async () => {
  const cwd = scratch();
  const controller = new AbortController();
  const command = sh('trap "rm lock; exit" TERM; touch lock; while :; do sleep 0.05; done', { cwd });
  const captured = capture(command, { signal: controller.signal });
  await expect.poll(() => existsSync(join(cwd, 'lock'))).toBe(true);
  controller.abort();
  await captured;
  await capture(sh('touch lock', { cwd }), { signal: controller.signal });
  expect(existsSync(join(cwd, 'lock'))).toBe(false);
});

test("Ctrl+C reaches an interactive program, but neither vralphy's handler nor a captured command", async () => {
  const program = bundle(`
    import { writeFileSync } from 'node:fs';
    import { capture } from 'src/system/capture.ts';
    import { runInteractive } from 'src/system/terminal.ts';
    const sh = (script) => ({ file: 'sh', args: ['-c', script], cwd: '/', env: process.env });
    process.on('SIGINT', () => console.log('handler'));
    // Two signals can reach Node out of order, so the program outlives Ctrl+C until that has arrived here.
    process.on('SIGUSR2', () => {
      process.once('SIGINT', () => writeFileSync(process.env.SEEN, ''));
      console.log('ready');
    });
    const script = 'trap : INT; kill -s USR2 $PPID; until [ -e "$SEEN" ]; do sleep 0.05; done; exit 7';
    console.log(await runInteractive(sh(script)));
    process.stdin.resume();
    console.log((await capture(sh('kill -s INT -- -$PPID; echo unharmed'))).stdout.trim());`);
  const child = start(process.execPath, [program], { SEEN: join(scratch(), 'seen') });
  await child.nextLine();
  process.kill(-Number(child.pid), 'SIGINT');
  expect(await child.nextLine()).toBe('7');
  expect([await child.nextLine(), await child.nextLine()]).toEqual(expect.arrayContaining(['handler', 'unharmed']));
});
