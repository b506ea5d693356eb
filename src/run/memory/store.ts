import { join } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { readUserText } from '../../config/user-text.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { type Memory, parseMemories, withMemory, withoutMemory } from './format.ts';
import type { PendingEdit } from './pending.ts';

/** Where ralph-orchestrator keeps its lessons, in the same format. */
export const RALPH_MEMORIES = '.ralph/agent/memories.md';
/** A lesson never needs a password, so this also takes those that `redact` leaves, such as a local database's. */
const URL_PASSWORD = /(?<=:\/\/[^\s:/@]{1,64}:)[^\s/@$<{[]{8,}(?=@)/g;

export type LessonEdit = Omit<PendingEdit, 'name'>;

type LessonsSetup = Pick<Setup, 'root' | 'redact'>;

export function withoutSecrets(memory: Memory, { redact }: LessonsSetup): Memory {
  const clean = (text: string) => redact(text).replace(URL_PASSWORD, '[redacted]');
  return { ...memory, content: clean(memory.content), tags: memory.tags.map(clean) };
}

export function memoriesIn(root: string, path: string): Memory[] {
  return parseMemories(readUserText(join(root, path), path, 'memories') ?? '');
}

/** The project's lessons, as they will be once these edits are in its file. */
export function readMemories(setup: LessonsSetup, edits: readonly PendingEdit[]): Memory[] {
  const saved = [RALPH_MEMORIES, LAYOUT.memories].flatMap((path) => memoriesIn(setup.root, path));
  const byId = new Map(saved.map((memory) => [memory.id, memory]));
  for (const { id, memory } of edits) {
    if (!memory) byId.delete(id);
    else if (!byId.has(id)) byId.set(id, memory);
  }
  return [...byId.values()].map((memory) => withoutSecrets(memory, setup));
}

/** Writes edits into the project's file; doing so twice changes nothing. Returns whether it changed. */
export function saveLessons(setup: LessonsSetup, edits: readonly LessonEdit[]): boolean {
  if (edits.length === 0) return false;
  const path = join(setup.root, LAYOUT.memories);
  const saved = new Set(memoriesIn(setup.root, LAYOUT.memories).map(({ id }) => id));
  const before = readIfPresent(path);
  let text = before;
  for (const { id, memory } of edits) {
    if (memory && !saved.has(id)) text = withMemory(text, withoutSecrets(memory, setup));
    if (!memory && saved.delete(id)) text = withoutMemory(text ?? '', id);
    if (memory) saved.add(id);
  }
  if (text === null || text === before) return false;
  writeWhole(path, text);
  return true;
}

/** What turns the lessons of one version of the file into those of another. */
export function editsBetween(before: string, after: string): LessonEdit[] {
  const [earlier, later] = [parseMemories(before), parseMemories(after)];
  const absentFrom = (others: Memory[]) => {
    const texts = new Set(others.map((other) => JSON.stringify(other)));
    return (memory: Memory) => !texts.has(JSON.stringify(memory));
  };
  return [
    ...earlier.filter(absentFrom(later)).map(({ id }) => ({ id, memory: null })),
    ...later.filter(absentFrom(earlier)).map((memory) => ({ id: memory.id, memory })),
  ];
}
