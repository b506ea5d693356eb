import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acquireLock, lockHolder } from '../../src/system/lock.ts';
import { scratch } from '../support/scratch.js';
import { bundle, start } from './children.js';

const CONTENDER = `
  import { acquireLock } from 'src/system/lock.ts';
  process.stdin.on('data', async () => console.log((await acquireLock(process.argv[2])).heldBy ?? process.pid));
  console.log('ready');`;

test('is held until released, and leaves nothing behind', async () => {
  const folder = join(scratch(), 'state');
  expect(lockHolder(folder)).toBeNull();
  const lock = await acquireLock(folder);
  expect(await acquireLock(folder)).toEqual({ heldBy: process.pid });
  lock.release();
  expect(readdirSync(folder)).toEqual([]);
});

test("releasing twice does not free the next owner's lock", async () => {
  const folder = scratch();
  const first = await acquireLock(folder);
  first.release();
  await acquireLock(folder);
  first.release();
  expect(lockHolder(folder)).toBe(process.pid);
});

test('a reused pid or a stray file holds nothing', async () => {
  const folder = scratch({ [`lock/${process.pid}.00.old`]: '', 'lock/.DS_Store': '' });
  expect(await acquireLock(folder)).toHaveProperty('release');
});

test('exactly one contender wins, also over an owner that was just killed', async () => {
  const [program, folder] = [bundle(CONTENDER), scratch()];
  let contenders = Array.from({ length: 6 }, () => start(process.execPath, [program, folder]));
  await Promise.all(contenders.map((child) => child.nextLine()));
  while (contenders.length > 0) {
    for (const child of contenders) child.stdin.write('go');
    const owners = await Promise.all(contenders.map(async (child) => Number(await child.nextLine())));
    expect(new Set(owners)).toEqual(new Set([lockHolder(folder)]));
    const winner = contenders.find(({ pid }) => pid === owners[0]);
    winner.kill('SIGKILL');
    await winner.exited;
    contenders = contenders.filter((child) => child !== winner);
  }
});
