// During a run, each added or deleted lesson is a note in the agents' inbox, so no two writers share a file. Only the
// run moves the notes into the project's file.

import { rmdirSync } from 'node:fs';
import { bestEffort } from '../../errors.ts';
import { postMessage, readMessages, removeMessage } from '../inbox/agents.ts';
import { type Memory, parseMemories, withMemory } from './format.ts';

const NOTE = /^(mem-\d+-[\da-z]+)\.(added|deleted)$/;
const LARGEST_NOTE = 32_768;

/** `memory` is `null` for a lesson that is deleted. */
export interface Note {
  name: string;
  id: string;
  memory: Memory | null;
}

export function postNote(inbox: string, id: string, memory: Memory | null): void {
  postMessage(inbox, `${id}.${memory ? 'added' : 'deleted'}`, memory ? withMemory(null, memory) : '');
}

/** Oldest first. Anything that is not a valid note is skipped. */
export function notesIn(inbox: string | null): Note[] {
  return readMessages(inbox, NOTE, LARGEST_NOTE).flatMap(({ name, text }): Note[] => {
    const [, id = '', verb] = NOTE.exec(name) ?? [];
    if (text === null) return [];
    if (verb === 'deleted') return [{ name, id, memory: null }];
    const memory = parseMemories(text).find((found) => found.id === id);
    return memory ? [{ name, id, memory }] : [];
  });
}

export function clearNotes(inbox: string, notes: readonly Note[]): void {
  for (const { name } of notes) removeMessage(inbox, name);
  // This fails if a note has just arrived. The next run or command then takes it in.
  bestEffort(() => rmdirSync(inbox));
}
