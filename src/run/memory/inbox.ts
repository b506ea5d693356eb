// During a run, a lesson is a file of its own in a temporary folder: every sandbox can write there, and no two writers
// meet. The run alone moves them into the project's file.

import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { bestEffort } from '../../errors.ts';
import type { RunFolder } from '../../journal/runs.ts';
import { readToSearch } from '../../system/file-contents.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { type Memory, parseMemories, withMemory } from './memories.ts';

const NOTE = /^(mem-\d+-[\da-z]+)\.(added|deleted)$/;
const LARGEST_NOTE = 32_768;

/** `memory` is `null` for a lesson that is deleted. */
export interface Note {
  name: string;
  id: string;
  memory: Memory | null;
}

/** A file that names the folder. A symbolic link would dangle, and `node --test` fails on one even inside .git. */
export const inboxLink = (run: RunFolder): string => join(run.path, 'lessons');

export function inboxOf(run: RunFolder | undefined): string | null {
  return run ? readIfPresent(inboxLink(run)) : null;
}

export function postNote(inbox: string, id: string, memory: Memory | null): void {
  mkdirSync(inbox, { recursive: true, mode: 0o700 });
  writeWhole(join(inbox, `${id}.${memory ? 'added' : 'deleted'}`), memory ? withMemory(null, memory) : '');
}

/** Oldest first. Agents write here, so anything that is not a small, sound note is passed over. */
export function notesIn(inbox: string | null): Note[] {
  if (inbox === null || !existsSync(inbox)) return [];
  const folder = lstatSync(inbox);
  if (!folder.isDirectory() || folder.uid !== (process.getuid?.() ?? folder.uid)) return [];
  return readdirSync(inbox)
    .sort()
    .flatMap((name): Note[] => {
      const [, id, verb] = NOTE.exec(name) ?? [];
      const bytes = id && readToSearch(join(inbox, name), LARGEST_NOTE);
      if (!bytes) return [];
      if (verb === 'deleted') return [{ name, id, memory: null }];
      const memory = parseMemories(bytes.toString()).find((found) => found.id === id);
      return memory ? [{ name, id, memory }] : [];
    });
}

export function clearNotes(inbox: string, notes: readonly Note[]): void {
  for (const { name } of notes) rmSync(join(inbox, name), { force: true });
  // A note may have just come, which the next run or command takes in.
  bestEffort(() => rmdirSync(inbox));
}
