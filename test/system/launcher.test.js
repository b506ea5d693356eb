import fc from 'fast-check';
import { expect, test } from 'vitest';
import { launch } from '../../src/system/launcher.ts';
import { scratch } from '../support/scratch.js';

const shell = (script, args = [], more = {}) => ({
  file: '/bin/sh',
  args: ['-c', script, 'sh', ...args],
  cwd: '/',
  env: { PATH: '/usr/bin:/bin' },
  ...more,
});

test('arguments, variables and input arrive as they are, whatever they hold', async () => {
  const word = fc.string({ unit: fc.constantFrom(...Array.from('\'"`$\\\n %s;&|<>(){}*?!#~=-é😀a')) });
  const property = fc.asyncProperty(word, word, fc.array(word), async (arg, value, pieces) => {
    const input = pieces.join('\0');
    const result = await launch(
      shell('printf "%s|%s|" "$1" "$VALUE"; /bin/cat', [arg], { env: { VALUE: value } }),
      input,
    );
    expect(result).toEqual({ exitCode: 0, stdout: `${arg}|${value}|${input}`, stderr: '' });
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

test("commands side by side each get their own folder, output and status, and none of another's variables", async () => {
  const cwd = scratch();
  await launch(shell('true', [], { env: { LEFT_OVER: 'x' } }));
  const results = await Promise.all([
    launch(shell('pwd; echo "oops$LEFT_OVER" >&2; exit 3', [], { cwd })),
    launch(shell('head -c 3000000 /dev/zero; cat')),
    launch({ file: '/no/such/program', args: [], cwd, env: {} }),
  ]);
  expect(results[0]).toEqual({ exitCode: 3, stdout: `${cwd}\n`, stderr: 'oops\n' });
  expect(results[1].stdout).toHaveLength(3_000_000);
  expect(results[2].exitCode).toBe(127);
});

test('a shell that is killed fails one command, not the next', async () => {
  expect((await launch(shell('kill -9 $PPID'))).exitCode).toBe(127);
  expect((await launch(shell('echo fine'))).stdout).toBe('fine\n');
});
