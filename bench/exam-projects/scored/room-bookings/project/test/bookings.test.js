import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { createApp } from '../src/app.js';
import { clientFor } from '../test-client.js';

const slot = (from, to, room = 'Oak') => ({
  room,
  title: 'Stand-up',
  start: `2025-03-01T${from}:00Z`,
  end: `2025-03-01T${to}:00Z`,
});

test('books, lists, keeps and cancels', async (t) => {
  const dir = mkdtempSync(join(tmpdir(), 'bookings-'));
  t.after(() => rmSync(dir, { recursive: true }));
  const api = await clientFor(t, createApp(dir));
  const { body: oak } = await api('POST', '/bookings', slot('09:00', '10:00'));
  const { body: elm } = await api('POST', '/bookings', slot('08:00', '10:00', 'Elm'));
  assert.equal((await api('POST', '/bookings', slot('09:30', '10:30'))).status, 409);
  assert.equal((await api('POST', '/bookings', slot('12:00', '11:00'))).status, 400);
  assert.deepEqual((await api('GET', '/bookings')).body, [elm, oak]);
  assert.deepEqual((await api('GET', '/bookings?room=Oak')).body, [oak]);

  const restarted = await clientFor(t, createApp(dir));
  assert.deepEqual((await restarted('GET', `/bookings/${oak.id}`)).body, oak);
  assert.equal((await restarted('DELETE', `/bookings/${oak.id}`)).status, 204);
  assert.equal((await restarted('GET', `/bookings/${oak.id}`)).status, 404);
});
