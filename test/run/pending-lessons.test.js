import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pendingEdits } from '../../src/run/memory/pending.ts';
import { scratch } from '../support/scratch.js';

test('a note that cannot be read is passed over', () => {
  const inbox = scratch({ 'mem-1-a.added': '', 'mem-2-b.deleted': '' });
  const isRoot = process.geteuid() === 0;
  chmodSync(inbox, 0o755);
  chmodSync(join(inbox, 'mem-1-a.added'), 0);
  if (isRoot) process.seteuid(65534);
  try {
    expect(pendingEdits(inbox)).toMatchObject([{ id: 'mem-2-b', memory: null }]);
  } finally {
    if (isRoot) process.seteuid(0);
  }
});
