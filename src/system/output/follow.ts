import type { Readable } from 'node:stream';
import { splitLines } from './lines.ts';
import type { Log } from './log.ts';
import { Tail } from './tail.ts';

const TAIL_BYTES = 64 * 1024;
const FLOOD_BYTES = 8 * 1024 * 1024;

let mayTuneRuntime = true;

/** For a process that is another program's, whose V8 settings are not ours to change. */
export function leaveRuntimeAlone(): void {
  mayTuneRuntime = false;
}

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
  let bytes = 0;
  pipe.on('data', (chunk: Buffer) => {
    // Left to itself, V8 lets some 70 MB of a flood's garbage pile up before it collects any.
    if (mayTuneRuntime && bytes < FLOOD_BYTES && (bytes += chunk.length) >= FLOOD_BYTES)
      void import('node:v8').then((v8) => v8.setFlagsFromString('--optimize-for-size'));
    lines.write(chunk);
  });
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
