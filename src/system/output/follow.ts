import type { Readable } from 'node:stream';
import { splitLines } from './lines.ts';
import type { Log } from './log.ts';
import { Tail } from './tail.ts';

const TAIL_BYTES = 64 * 1024;

/** Feeds a pipe to the logs and, line by line, to `onLine`. Once the pipe is closed, the result gives its tail. */
export function follow(
  pipe: Readable,
  logs: readonly Log[],
  onLine: ((line: string) => void) | undefined,
): () => string {
  const tail = new Tail(TAIL_BYTES);
  const lines = splitLines((block) => {
    tail.write(block);
    for (const log of logs) log.write(block);
    if (onLine) deliver(block.toString(), onLine);
  });
  pipe.on('data', lines.write);
  return () => {
    lines.end();
    return tail.read().kept.toString();
  };
}

function deliver(text: string, onLine: (line: string) => void): void {
  for (let start = 0; start < text.length; ) {
    const lineFeed = text.indexOf('\n', start);
    const end = lineFeed < 0 ? text.length : lineFeed;
    onLine(text.slice(start, end));
    start = end + 1;
  }
}
