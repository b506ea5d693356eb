import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { bestEffort } from '../../errors.ts';
import { splitLines } from './lines.ts';
import { openOverflow } from './overflow.ts';
import { Tail } from './tail.ts';

const HALF_BYTES = 5 * 1024 * 1024;
const SLICE_BYTES = 64 * 1024;

export interface Log {
  /** Takes whole lines. */
  write(block: Buffer): void;
  close(): void;
}

/**
 * A log that gets the first 5 MB of output as it comes, and the last 5 MB when it is closed. Write errors are ignored,
 * so that a full disk does not fail the command.
 */
export function openLog(path: string, redact: (text: string) => string): Log {
  let file: number | undefined;
  let headBytes = 0;
  let writtenBytes = 0;
  let tail: Tail | undefined;
  let overflow: ReturnType<typeof openOverflow> | undefined;
  bestEffort(() => {
    mkdirSync(dirname(path), { recursive: true });
    file = openSync(path, 'w', 0o600);
  });

  function append(block: Buffer): void {
    const text = block.toString();
    const redacted = redact(text);
    // The original bytes are written where possible, since decoding turns each invalid byte into three.
    const bytes = redacted === text ? block : Buffer.from(redacted);
    writtenBytes += bytes.length;
    bestEffort(() => file !== undefined && writeFileSync(file, bytes));
  }

  function appendTail({ kept, dropped }: ReturnType<Tail['read']>): void {
    if (dropped > 0) append(Buffer.from(`[${dropped} bytes left out]\n`));
    // Redacting it in one piece would hold several copies of it in memory.
    const lines = splitLines(append);
    for (let at = 0; at < kept.length; at += SLICE_BYTES) lines.write(kept.subarray(at, at + SLICE_BYTES));
    lines.end();
  }

  return {
    write(block) {
      headBytes += block.length;
      if (headBytes <= HALF_BYTES) return append(block);
      (tail ??= new Tail(HALF_BYTES)).write(block);
      (overflow ??= openOverflow(path, writtenBytes, redact)).write(block);
    },
    close() {
      overflow?.close();
      if (tail) appendTail(tail.read());
      bestEffort(() => file !== undefined && closeSync(file));
    },
  };
}
