import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LogCursor } from '../../src/features/logs/transcripts.ts';
import { followJournal } from '../../src/journal/follow.ts';
import { openLog } from '../../src/system/output/log.ts';
import { scratch } from '../support/scratch.js';

test('a follower gets each entry once, even one cut within a character, and ends with the run', async () => {
  const file = join(scratch(), 'journal');
  const bytes = Buffer.from('{"seq":1}\n{"seq":2,"text":"é"}\n{"seq":2}\n{"to\n{"seq":3,"type":"run-ended"}\n');
  const cut = bytes.indexOf('é') + 1;
  const parts = [bytes.subarray(0, cut), bytes.subarray(cut)];
  const batches = [];
  for await (const batch of followJournal(file, () => true)) {
    batches.push([...batch]);
    appendFileSync(file, parts.shift() ?? '');
  }
  expect(batches).toEqual([
    [],
    [{ seq: 1 }],
    [
      { seq: 2, text: 'é' },
      { seq: 3, type: 'run-ended' },
    ],
  ]);
});

test('a full log can still be followed, redacted, and its tail is not repeated', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const file = join(scratch(), 'log');
  const log = openLog(file, (text) => text.replaceAll('secret', 'hidden'));
  const cursor = new LogCursor(file);
  const starts = (lines) => [...lines].map((line) => line.slice(0, 10));
  log.write(Buffer.from(`${'x'.repeat(5 * 1024 * 1024 - 1)}\n`));
  log.write(Buffer.from('a secret\n'));
  vi.advanceTimersByTime(1000);
  expect(starts(cursor.lines(false))).toEqual(['xxxxxxxxxx', 'a hidden']);
  log.write(Buffer.from('last'));
  log.close();
  expect(starts(cursor.lines(true))).toEqual(['last']);
  expect(starts(new LogCursor(file).lines(true))).toEqual(['xxxxxxxxxx', 'a hidden', 'last']);
});
