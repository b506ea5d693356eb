import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import type { JournalEntry } from '../kernel/events.ts';
import { INITIAL_STATE, type RunState, reduce } from '../kernel/state.ts';
import { readIfPresent } from '../system/files.ts';

/** A journal's entries in order. Torn lines, and lines written twice after a full disk, are passed over. */
export function readJournal(file: string): JournalEntry[] {
  const entries: JournalEntry[] = [];
  for (const line of (readIfPresent(file) ?? '').split('\n')) {
    const entry = parseLine(line);
    if (entry && entry.seq > (entries.at(-1)?.seq ?? 0)) entries.push(entry);
  }
  return entries;
}

/** The header's line alone, however long the journal is. */
export function readFirstEntry(file: string): JournalEntry | null {
  if (!existsSync(file)) return null;
  const descriptor = openSync(file, 'r');
  try {
    let text = '';
    const decoder = new StringDecoder();
    const chunk = Buffer.alloc(16_384);
    for (let read = 1; read > 0 && !text.includes('\n', 1); text += decoder.write(chunk.subarray(0, read))) {
      read = readSync(descriptor, chunk);
    }
    return parseLine(text.trimStart().split('\n', 1)[0] ?? '');
  } finally {
    closeSync(descriptor);
  }
}

export function replay(file: string): RunState {
  return readJournal(file).reduce(reduce, INITIAL_STATE);
}

function parseLine(line: string): JournalEntry | null {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}
