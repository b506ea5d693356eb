import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { startDetached } from '../../src/system/background.ts';
import { isRunning, node } from './children.js';

async function detach(command) {
  const output = { stdout: new PassThrough(), stderr: new PassThrough() };
  const result = await startDetached(command, output);
  return { ...result, stdout: String(output.stdout.read() ?? ''), stderr: String(output.stderr.read() ?? '') };
}

test('a detached program is let go at its first message, after what it printed before', async () => {
  const started = await detach(node('console.log("header"); process.send("id"); setTimeout(() => {}, 600_000);'));
  onTestFinished(() => void process.kill(started.pid));
  expect(started).toMatchObject({ message: 'id', stdout: 'header\n' });
  expect(isRunning(started.pid)).toBe(true);
});

test('one that sends a message and exits at once has still started', async () => {
  expect(await detach(node('process.send("id", () => process.exit(3))'))).toMatchObject({ message: 'id' });
});

test('one that exits without a message gives its exit code and its output', async () => {
  expect(await detach(node('console.error("refused"); process.exitCode = 2;'))).toEqual({
    exitCode: 2,
    stdout: '',
    stderr: 'refused\n',
  });
});

test("one that cannot start rejects with the system's error", async () => {
  await expect(detach(node('', { cwd: '/no/such/folder' }))).rejects.toMatchObject({ code: 'ENOENT' });
});
