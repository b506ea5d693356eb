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
