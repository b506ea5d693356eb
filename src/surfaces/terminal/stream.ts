import type { JournalEntry } from '../../kernel/events.ts';
import { INITIAL_STATE, reduce } from '../../kernel/state.ts';
import { linesFor } from './lines.ts';
import { coloursFor } from './say.ts';
import { columnsOf } from './width.ts';

/** Prints batches no faster than they are read, and stops when the reader has gone, as `head` does. */
export async function printBatches<Item>(
  batches: AsyncIterable<Iterable<Item>>,
  linesOf: (item: Item) => readonly string[],
): Promise<void> {
  for await (const batch of batches) {
    for (const item of batch) {
      const lines = linesOf(item);
      if (lines.length > 0 && !(await written(`${lines.join('\n')}\n`))) return;
    }
  }
}

/** Entries as the journal has them, or as the run showed them. */
export function printEntries(batches: AsyncIterable<Iterable<JournalEntry>>, asJson: boolean): Promise<void> {
  const style = { colours: coloursFor(process.stdout), columns: columnsOf(process.stdout) };
  let state = INITIAL_STATE;
  return printBatches(batches, (entry) => {
    if (asJson) return [JSON.stringify(entry)];
    state = reduce(entry.type === 'run-started' ? INITIAL_STATE : state, entry);
    return linesFor(entry, state, style);
  });
}

function written(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}
