import { join } from 'node:path';
import type { Setup } from '../../../config/setup.ts';
import { readJournal } from '../../../journal/reader.ts';
import { JournalWriter } from '../../../journal/writer.ts';
import type { JournalEntry } from '../../../kernel/events.ts';
import { INITIAL_STATE, reduce } from '../../../kernel/state.ts';
import { Notifier } from '../../../run/notify/notifier.ts';
import type { Report } from '../model.ts';

/** Puts the outcome where a user who was not watching finds it: in the ended run's journal, and in their channels. */
export async function addPostscript(
  setup: Setup,
  { run }: Report,
  outcome: { text: string; hasFailed: boolean },
  { notify }: { notify: boolean },
): Promise<void> {
  const file = join(run.folder, 'journal.jsonl');
  const entries = readJournal(file);
  const state = entries.reduce(reduce, INITIAL_STATE);
  // A live run is its journal's only writer.
  if (!state.stop || setup.flags.dryRun) return;
  const heard: JournalEntry[] = entries.slice(0, 1);
  const journal = new JournalWriter(file, setup.redact, (entry) => heard.push(entry), entries.at(-1)?.seq);
  journal.record({ type: 'handed-over', ...outcome });
  if (!notify) return;
  // The run has already warned of any channel that fails.
  const notifier = new Notifier(setup, { record() {} });
  for (const entry of heard) notifier.observe(entry, state);
  await notifier.close();
}
