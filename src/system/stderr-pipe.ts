// The pipes that Node gives a child are sockets, which Linux cannot open by name, so `echo failed > /dev/stderr` in a
// check or a git hook would fail. Node cannot make a real pipe, but it can open a FIFO that `mkfifo` has made.

import { closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { bestEffort } from '../errors.ts';

const READ_END = constants.O_RDONLY | constants.O_NONBLOCK;

/** Descriptors of FIFOs that no child is using. They are used again, or every git command would start two programs. */
const unused: number[] = [];
/** About as many commands as a run starts side by side. */
const MADE_AT_ONCE = 8;

/** A real pipe for one child's stderr, or `null` where Node's own will do or none can be made. */
export function openStderrPipe(): { reader: Socket; writeEnd: number; closeWriteEnd(): void } | null {
  if (process.platform === 'linux' && unused.length === 0) bestEffort(makeFifos);
  const fifo = unused.pop();
  if (fifo === undefined) return null;
  const path = `/proc/self/fd/${fifo}`;
  const reader = new Socket({ fd: openSync(path, READ_END), writable: false });
  // If it was not read to its end, some process still holds it, and would write into the next child's output.
  reader.once('close', () => (reader.readableEnded ? unused.push(fifo) : closeSync(fifo)));
  const writeEnd = openSync(path, constants.O_WRONLY);
  return { reader, writeEnd, closeWriteEnd: () => closeSync(writeEnd) };
}

/** They are deleted as soon as they are open, so nothing is left on disk however vralphy ends. */
function makeFifos(): void {
  const folder = mkdtempSync(join(tmpdir(), 'vralphy-pipe-'));
  const paths = Array.from({ length: MADE_AT_ONCE }, (_, at) => join(folder, `stderr-${at}`));
  try {
    execaSync('mkfifo', paths, { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` }, extendEnv: false });
    for (const path of paths) unused.push(openSync(path, READ_END));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
