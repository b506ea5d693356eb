import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { countText, matching } from '../public/view.js';
import { createApp } from '../src/app.js';

async function start(t, dir = mkdtempSync(join(tmpdir(), 'notes-'))) {
  const server = createApp(dir).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => {
    server.close();
    rmSync(dir, { recursive: true, force: true });
  });
  const url = `http://127.0.0.1:${server.address().port}/api/notes`;
  const call = async (method, path, body) => (await fetch(url + path, { method, body: JSON.stringify(body) })).json();
  return { dir, call, texts: async () => (await call('GET', '')).map((note) => note.text) };
}

test('adds, pins and deletes notes', async (t) => {
  const { call, texts } = await start(t);
  for (const text of ['a < b && c', 'second', '  ']) await call('POST', '', { text });
  assert.deepEqual(await texts(), ['second', 'a < b && c']);
  await call('POST', '/1/pin');
  assert.deepEqual(await texts(), ['a < b && c', 'second']);
  await call('DELETE', '/1');
  assert.deepEqual(await texts(), ['second']);
});

test('keeps notes on disk', async (t) => {
  const first = await start(t);
  await first.call('POST', '', { text: 'kept' });
  assert.deepEqual(await (await start(t, first.dir)).texts(), ['kept']);
});

test('searches and counts', () => {
  assert.deepEqual(matching([{ text: 'Milk' }, { text: 'Tea' }], 'mi'), [{ text: 'Milk' }]);
  assert.deepEqual([0, 1, 2].map(countText), ['No notes', '1 note', '2 notes']);
});
