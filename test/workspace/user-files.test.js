import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { looksSecret } from '../../src/git/file-kinds.ts';
import { Backups } from '../../src/workspace/backups.ts';
import { smallIgnoredFiles } from '../../src/workspace/user-files.ts';
import { scratch } from '../support/scratch.js';

test('copies outlive the process, and one that a crash removed is forgotten', () => {
  const [top, folder] = [scratch({ a: 'first', b: 'second' }), scratch()];
  const copies = new Backups(top, folder);
  for (const path of ['a', 'b']) copies.take(path);
  copies.save();
  copies.drop('b');
  rmSync(join(top, 'a'));
  const later = new Backups(top, folder);
  expect([later.paths, later.compare('a')]).toEqual([['a'], 'gone']);
  later.restore('a');
  expect(readFileSync(join(top, 'a'), 'utf8')).toBe('first');
});

test('a damaged index of copies is named, and its copies are left alone', () => {
  const folder = scratch({ 'index.json': '[["a",', 'node_modules/a': 'first' });
  expect(() => new Backups(scratch(), folder)).toThrow(`${join(folder, 'index.json')} is damaged`);
  expect(readFileSync(join(folder, 'node_modules/a'), 'utf8')).toBe('first');
});

test('ignored files that are large, rebuilt or unreadable are not copied', () => {
  const top = scratch({ '.env': '', big: 'x'.repeat(2 ** 20 + 1), 'dist/a': '', 'db/a': '', locked: '' });
  const isRoot = process.geteuid() === 0;
  chmodSync(top, 0o755);
  for (const path of ['db', 'locked']) chmodSync(join(top, path), 0);
  if (isRoot) process.seteuid(65534);
  try {
    expect(smallIgnoredFiles(top, ['.env', 'big', 'dist/', 'db/', 'locked'])).toEqual(['.env']);
  } finally {
    if (isRoot) process.seteuid(0);
    chmodSync(join(top, 'db'), 0o755);
  }
});

test.each([
  ['config/.env.production', '', true],
  ['.env.example', '', false],
  ['.npmrc', '//host/:_authToken=abc', true],
  ['.npmrc', '//host/:_authToken=$TOKEN', false],
  ['parse.js', `const header = '-----BEGIN ${'PRIVATE'} KEY-----';`, false],
])('%s holding "%s" looks secret: %s', (path, text, expected) => {
  expect(looksSecret(scratch({ [path]: text }), path)).toBe(expected);
});
