import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readCheckpoint } from '../../src/journal/checkpoint.ts';
import { readJournal } from '../../src/journal/reader.ts';
import { createRun, listRuns, newRunId } from '../../src/journal/runs.ts';
import { JournalWriter } from '../../src/journal/writer.ts';

import { scratch } from '../support/scratch.js';

test('lines that could not be written go out later, after whatever was torn', () => {
  const folder = join(scratch(), 'later');
  const file = join(folder, 'journal.jsonl');
  const shown = [];
  const writer = new JournalWriter(
    file,
    (text) => text.replace('secret', '*'),
    ({ text }) => shown.push(text),
  );
  writer.record({ type: 'notice', level: 'note', text: 'a secret' });
  mkdirSync(folder);
  appendFileSync(file, '{"v":1,"se');
  writer.record({ type: 'notice', level: 'note', text: 'b' });
  appendFileSync(file, '\0\0\0');
  expect(readJournal(file).map(({ text }) => text)).toEqual(['a *', 'b']);
  expect(shown).toEqual(['a *', 'b']);
});

test('the newest fifty runs are kept, and nothing else is pruned', () => {
  const state = scratch({ 'runs/notes.txt': '' });
  const ids = Array.from({ length: 53 }, (_, index) => `20300101-${100 + index}`);
  for (const id of ids) createRun(state, id);
  expect(listRuns(state).map(({ id }) => id)).toEqual(ids.slice(3));
  expect(existsSync(join(state, 'runs/notes.txt'))).toBe(true);
});

test('a run that starts after the clock has gone back is still the newest', () => {
  expect(newRunId('20991231-235959999-ffff')).toMatch(/^21000101-000000000-/);
});

test.each([
  ['{"v":1,"da', 'is damaged'],
  ['{"v":99,"data":{}}', 'newer vralphy'],
])('the checkpoint %s is refused', (text, message) => {
  expect(() => readCheckpoint(scratch({ 'checkpoint.json': text }))).toThrow(message);
});
