// During a run, each added or deleted lesson is a file in the agents' inbox, so no two writers share a file. Only the
// run saves these pending edits to the project's file.

import { rmdirSync } from 'node:fs';
import { bestEffort } from '../../errors.ts';
import { postMessage, readMessages, removeMessage } from '../inbox/agents.ts';
import { type Memory, parseMemories, withMemory } from './format.ts';

const EDIT_FILE = /^(mem-\d+-[\da-z]+)\.(added|deleted)$/;
const LARGEST_FILE = 32_768;

/** `memory` is `null` for a lesson that is deleted. */
export interface PendingEdit {
  name: string;
  id: string;
  memory: Memory | null;
}

export function postEdit(inbox: string, id: string, memory: Memory | null): void {
  postMessage(inbox, `${id}.${memory ? 'added' : 'deleted'}`, memory ? withMemory(null, memory) : '');
}

/** Oldest first. Anything that is not a valid edit is skipped. */
export function pendingEdits(inbox: string | null): PendingEdit[] {
  return readMessages(inbox, EDIT_FILE, LARGEST_FILE).flatMap(({ name, text }): PendingEdit[] => {
    const [, id = '', verb] = EDIT_FILE.exec(name) ?? [];
    if (text === null) return [];
    if (verb === 'deleted') return [{ name, id, memory: null }];
    const memory = parseMemories(text).find((found) => found.id === id);
    return memory ? [{ name, id, memory }] : [];
  });
}

export function clearEdits(inbox: string, edits: readonly PendingEdit[]): void {
  for (const { name } of edits) removeMessage(inbox, name);
  // This fails if an edit has just arrived. The next run or command then saves it.
  bestEffort(() => rmdirSync(inbox));
}
