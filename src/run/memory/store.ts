import { join } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { readUserText } from '../../config/user-text.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { type Memory, parseMemories, withMemory, withoutMemory } from './format.ts';
import { clearNotes, type Note, notesIn } from './notes.ts';

/** Where ralph-orchestrator keeps its lessons, in the same format. */
export const RALPH_MEMORIES = '.ralph/agent/memories.md';
/** Secrets that their shape gives away, wherever they came from. */
const KEY_SHAPES =
  /\b(?:sk-(?=[\w-]*\d)[\w-]{24,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|npm_\w{36}|xox[a-z]-[\w-]{20,}|AKIA[A-Z\d]{16})|-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)|(?<=:\/\/[^\s:/@]{1,64}:)[^\s/@$<{]{8,}(?=@)/gs;

export type LessonEdit = Omit<Note, 'name'>;

type Keeper = Pick<Setup, 'root' | 'redact'>;

export function withoutSecrets(memory: Memory, { redact }: Keeper): Memory {
  const clean = (text: string) => redact(text).replace(KEY_SHAPES, '[redacted]');
  return { ...memory, content: clean(memory.content), tags: memory.tags.map(clean) };
}

export function memoriesIn(root: string, path: string): Memory[] {
  return parseMemories(readUserText(join(root, path), path, 'memories') ?? '');
}

/** The project's lessons, as they will be once these notes are in its file. */
export function readMemories(keeper: Keeper, notes: readonly Note[]): Memory[] {
  const filed = [RALPH_MEMORIES, LAYOUT.memories].flatMap((path) => memoriesIn(keeper.root, path));
  const byId = new Map(filed.map((memory) => [memory.id, memory]));
  for (const { id, memory } of notes) {
    if (!memory) byId.delete(id);
    else if (!byId.has(id)) byId.set(id, memory);
  }
  return [...byId.values()].map((memory) => withoutSecrets(memory, keeper));
}

/** Writes notes into the project's file; doing so twice changes nothing. Returns whether it changed. */
export function fileLessons(keeper: Keeper, notes: readonly LessonEdit[]): boolean {
  if (notes.length === 0) return false;
  const path = join(keeper.root, LAYOUT.memories);
  const filed = new Set(memoriesIn(keeper.root, LAYOUT.memories).map(({ id }) => id));
  const before = readIfPresent(path);
  let text = before;
  for (const { id, memory } of notes) {
    if (memory && !filed.has(id)) text = withMemory(text, withoutSecrets(memory, keeper));
    if (!memory && filed.delete(id)) text = withoutMemory(text ?? '', id);
    if (memory) filed.add(id);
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

/** Takes in what a run that is over has left in its inbox. */
export function fileLeftovers(keeper: Keeper, inbox: string | null): void {
  const notes = notesIn(inbox);
  fileLessons(keeper, notes);
  if (inbox) clearNotes(inbox, notes);
}
