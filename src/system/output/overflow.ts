// A log that is full gets its tail only on closing. Until then, a small file beside it has the newest output.

import { renameSync, writeFileSync } from 'node:fs';
import { bestEffort } from '../../errors.ts';
import { readStored } from '../files.ts';
import { Tail } from './tail.ts';

const EVERY_MS = 500;
const PIECE_BYTES = 128 * 1024;
const PIECES_KEPT = 4;

export interface Overflow {
  /** Where the head ends in the log. */
  headBytes: number;
  /** The log has its tail, or is about to get it. */
  isClosed: boolean;
  /** The newest pieces of output. Each holds whole lines, and they are numbered from 1. */
  pieces: { number: number; text: string }[];
}

const fileBeside = (log: string) => `${log}.newest`;

export function readOverflow(log: string): Overflow | null {
  return readStored(fileBeside(log));
}

export function openOverflow(log: string, headBytes: number, redact: (text: string) => string) {
  const file = fileBeside(log);
  let pieces: Overflow['pieces'] = [];
  let fresh: Tail | undefined;

  function publish(isClosed: boolean): void {
    if (fresh) {
      const { kept, dropped } = fresh.read();
      const text = (dropped > 0 ? `[${dropped} bytes left out]\n` : '') + redact(kept.toString());
      pieces = [...pieces, { number: (pieces.at(-1)?.number ?? 0) + 1, text }].slice(-PIECES_KEPT);
      fresh = undefined;
    }
    bestEffort(() => {
      writeFileSync(`${file}.draft`, JSON.stringify({ headBytes, isClosed, pieces }), { mode: 0o600 });
      renameSync(`${file}.draft`, file);
    });
  }

  const timer = setInterval(() => fresh && publish(false), EVERY_MS).unref();
  return {
    write: (block: Buffer) => (fresh ??= new Tail(PIECE_BYTES)).write(block),
    close() {
      clearInterval(timer);
      if (pieces.length > 0) publish(true);
    },
  };
}
