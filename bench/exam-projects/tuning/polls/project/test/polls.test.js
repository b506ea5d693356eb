import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { createApp } from '../src/app.js';
import { clientFor } from '../test-client.js';

test('a poll from start to end', async (t) => {
  const dir = mkdtempSync(join(tmpdir(), 'polls-'));
  t.after(() => rmSync(dir, { recursive: true }));
  const api = await clientFor(t, createApp(dir));
  assert.equal((await api('POST', '/polls', { question: 'Lunch?', options: ['Soup', 'Soup'] })).status, 400);
  assert.equal((await api('POST', '/polls', { question: 'Lunch?', options: ['Soup', 'Pie'] })).status, 201);
  for (const option of ['Soup', 'Pie']) await api('POST', '/polls/1/votes', { voter: 'ada', option });

  const restarted = await clientFor(t, createApp(dir));
  assert.deepEqual((await restarted('GET', '/polls/1')).body.results[1], { option: 'Pie', votes: 1, percent: 100 });
  await restarted('POST', '/polls/1/close');
  assert.equal((await restarted('POST', '/polls/1/votes', { voter: 'bo', option: 'Pie' })).status, 409);
});
