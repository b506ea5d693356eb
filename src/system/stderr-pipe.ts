// Node's pipes are sockets, which Linux will not open by name, so a script's `> /dev/stderr` fails on them. Node
// cannot make a real pipe, but it can open a FIFO. These have no name left, and are opened again through /proc.

import { type ChildProcess, spawnSync } from 'node:child_process';
import { closeSync, constants, existsSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bestEffort } from '../errors.ts';

const READ_END = constants.O_RDONLY | constants.O_NONBLOCK;
/** Making them takes a process, so several are made at once and each is used again. */
const BATCH = Array.from({ length: 12 }, (_, index) => String(index));

const idle: number[] = [];
let canMake = process.platform === 'linux' && existsSync('/proc/self/fd');

/** Starts a child whose `stderr` is a real pipe, or else one of Node's. `start` gets the `stdio` entry for it. */
export function withStderrPipe<Child extends Pick<ChildProcess, 'stderr'>>(
  start: (stderr: number | 'pipe') => Child,
): Child {
  const fifo = takeFifo();
  if (fifo === undefined) return start('pipe');
  const path = `/proc/self/fd/${fifo}`;
  const stderr = new Socket({ fd: openSync(path, READ_END), writable: false });
  // One that did not reach its end is still held by a process, which would write into the next child's output.
  stderr.once('close', () => (stderr.readableEnded ? idle.push(fifo) : closeSync(fifo)));
  const writeEnd = openSync(path, constants.O_WRONLY);
  try {
    return Object.assign(start(writeEnd), { stderr });
  } finally {
    closeSync(writeEnd);
  }
}

export function closeIdlePipes(): void {
  for (const fifo of idle.splice(0)) closeSync(fifo);
}

function takeFifo(): number | undefined {
  if (idle.length === 0 && canMake) idle.push(...(bestEffort(makeFifos) ?? []));
  canMake &&= idle.length > 0;
  return idle.pop();
}

function makeFifos(): number[] {
  const folder = mkdtempSync(join(tmpdir(), 'vralphy-pipes-'));
  try {
    spawnSync('mkfifo', BATCH, { cwd: folder, env: { PATH: `/usr/bin:/bin:${process.env.PATH}` }, stdio: 'ignore' });
    return BATCH.map((name) => openSync(join(folder, name), READ_END));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
