import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_LINE_BYTES, splitLines } from '../../src/system/output/lines.ts';
import { Tail } from '../../src/system/output/tail.ts';
import { scratch } from '../support/scratch.js';
import { bundle, run, sh, start } from './children.js';

const MIB = 2 ** 20;
const redact = (text) => text.replaceAll('hunter22', '[redacted]');

test('lines come out whole, however the bytes are cut', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n', '\r', 'é', '→', '😀') });
  const property = fc.property(text, fc.integer({ min: 1, max: 9 }), (written, size) => {
    const blocks = [];
    const lines = splitLines((block) => blocks.push(block.toString()));
    const bytes = Buffer.from(written);
    for (let at = 0; at < bytes.length; at += size) lines.write(bytes.subarray(at, at + size));
    expect(blocks.every((block) => block.endsWith('\n'))).toBe(true);
    lines.end();
    expect(blocks.join('')).toBe(written);
  });
  fc.assert(property, { seed: 1 });
});

test('a tail is the end of what was written', () => {
  const property = fc.property(fc.array(fc.string({ maxLength: 20 })), (pieces) => {
    const tail = new Tail(8);
    for (const piece of pieces) tail.write(Buffer.from(piece));
    expect(tail.read().kept.toString()).toBe(pieces.join('').slice(-8));
  });
  fc.assert(property, { seed: 1 });
});

test('a long line is cut, and the next is whole', async () => {
  const lengths = [];
  await run(sh('head -c 5000000 /dev/zero; echo; echo next'), { onLine: (line) => lengths.push(line.length) });
  expect(lengths).toEqual([MAX_LINE_BYTES, 4]);
});

test('the log keeps the head and the tail, redacted', async () => {
  const logFile = join(scratch(), 'logs/call.log');
  const flood = 'echo first; yes "the password is hunter22" | head -n 800000; echo last hunter22';
  const { stdoutTail } = await run(sh(flood), { logFile, redact });
  const log = readFileSync(logFile, 'utf8');
  expect(log.length).toBeLessThan(11 * MIB);
  expect([...new Set(log.split('\n'))]).toEqual([
    'first',
    'the password is [redacted]',
    expect.stringMatching(/^\[\d+ bytes left out\]$/),
    'last [redacted]',
    '',
  ]);
  expect(stdoutTail).toMatch(/^(the password is \[redacted\]\n)+last \[redacted\]\n$/);
});

test.each(['/dev/null/log', '/dev/full'].filter((path) => path !== '/dev/full' || existsSync(path)))(
  'a log at %s, which cannot be written, fails nothing',
  async (logFile) => {
    expect(await run(sh('echo fine'), { logFile })).toMatchObject({ exitCode: 0, stdoutTail: 'fine\n' });
  },
);

test('a 20 MB line and 200 MB of output take little memory', async () => {
  const program = bundle(`
    import { supervise } from 'src/system/supervise.ts';
    const flood = 'head -c 20000000 /dev/zero; yes $(printf %0200d 1) | head -c 200000000';
    await supervise(
      { file: 'sh', args: ['-c', flood], cwd: '/', env: process.env },
      { signal: new AbortController().signal, timeoutMs: 0, idleMs: 0, logFile: process.argv[2], onLine() {} },
    );
    console.log(process.resourceUsage().maxRSS);`);
  const kibibytes = Number(await start(process.execPath, [program, join(scratch(), 'log')]).nextLine());
  expect(kibibytes / 1024).toBeLessThan(130);
});
