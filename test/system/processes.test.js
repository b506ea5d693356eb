import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isAlive, ownIdentity } from '../../src/system/identity.ts';
import { procTable } from '../../src/system/processes/proc.ts';
import { psTable } from '../../src/system/processes/ps.ts';
import { ProcessTree } from '../../src/system/processes/tree.ts';
import { findProgram } from '../../src/system/which.ts';
import { scratch } from '../support/scratch.js';
import { isRunning, start } from './children.js';

const tables = [['ps', psTable], ...(process.platform === 'linux' ? [['/proc', procTable]] : [])];

describe.each(tables)('the processes as read from %s', (_, table) => {
  test('have their parent, session and environment, whatever their name', async () => {
    const program = join(scratch(), 'a) Z (b');
    symlinkSync('/bin/sh', program);
    const child = start(program, ['-c', 'echo; read -r line'], { MARK: 'here' });
    const list = table.since(child.pid);
    await child.nextLine();
    const entry = list().find(({ pid }) => pid === child.pid);
    expect(entry).toMatchObject({ parent: process.pid, session: child.pid, started: table.find(child.pid).started });
    expect(entry.isInForeground).toBe(false);
    expect(entry.environment()).toContain('MARK=here');
  });

  test('include no zombie', async () => {
    const parent = start('sh', ['-c', 'sleep 600 & echo $!; exec sleep 600']);
    const pid = Number(await parent.nextLine());
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => isRunning(pid)).toBe(false);
    expect(table.find(pid)).toBeUndefined();
  });
});

test("a process that reuses a member's pid, and its session, are not members", () => {
  const entry = (pid, session, started, variable) => ({
    pid,
    parent: 1,
    session,
    started,
    environment: () => [variable],
  });
  let entries = [entry(10, 10, 'early', 'ours'), entry(11, 10, 'early', 'cleared')];
  const tree = new ProcessTree(
    () => entries,
    (variable) => variable === 'ours',
  );
  expect(tree.scan().members).toEqual(entries);
  entries = [entry(10, 10, 'late', 'theirs'), entry(11, 10, 'late', 'theirs')];
  expect(tree.scan().members).toEqual([]);
});

test('an identity is alive only with its own start time', () => {
  expect(isAlive(ownIdentity())).toBe(true);
  expect(isAlive({ ...ownIdentity(), started: 'before the last boot' })).toBe(false);
  expect(isAlive({ ...ownIdentity(), pid: 0 })).toBe(false);
});

test('a program is the first executable file of its name on PATH', () => {
  const folder = scratch({ 'a/tool/file': '', 'b/tool': 'text', 'c/tool': '#!/bin/sh', 'd/tool': '#!/bin/sh' });
  const env = { PATH: ['missing', 'b/tool', 'a', 'b', 'c', 'd'].map((name) => join(folder, name)).join(':') };
  expect(findProgram('tool', env)).toBe(join(folder, 'c/tool'));
  expect(findProgram(join(folder, 'd/tool'), {})).toBe(join(folder, 'd/tool'));
  expect(findProgram('other', env)).toBeNull();
});
