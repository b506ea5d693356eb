import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stateDirOf } from '../../config/project.ts';
import type { Setup } from '../../config/setup.ts';
import { EXIT, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { oneLine, plainText } from '../../formats/text.ts';
import { liveRunHere } from '../../journal/find-runs.ts';
import { listRuns } from '../../journal/runs.ts';
import { agentInboxOf } from '../../run/inbox/agents.ts';
import {
  MEMORY_TYPES,
  type Memory,
  type MemoryType,
  memoryTypeOf,
  tagsIn,
  withoutMemory,
} from '../../run/memory/format.ts';
import { clearEdits, pendingEdits, postEdit } from '../../run/memory/pending.ts';
import { memoriesIn, RALPH_MEMORIES, readMemories, saveLessons, withoutSecrets } from '../../run/memory/store.ts';
import { readIfPresent, writeWhole } from '../../system/files.ts';
import { acquireLock } from '../../system/lock.ts';

const LONGEST_LESSON = 4000;
const LONGEST_TAGS = 500;
const LOCK_POLL_MS = 15;
const LOCK_TIMEOUT_MS = 30_000;
const DAY_MS = 86_400_000;

/** As typed. `type` and `tags` are lists with commas, of which any one may match. */
interface MemoryFilter {
  type?: string;
  tags?: string;
  /** In days. */
  recent?: number;
}

export function listMemories(setup: Setup, { type, tags, recent }: MemoryFilter = {}): Memory[] {
  const [types, wanted] = [type?.split(',').map(typeNamed), tagsIn(tags ?? '')];
  const since = recent === undefined ? '' : dayOf(Math.max(0, Date.now() - recent * DAY_MS));
  return readMemories(setup, pendingEdits(setup.env.VRALPHY_MEMORY_INBOX || lastInbox(setup))).filter(
    (memory) =>
      (types?.includes(memory.type) ?? true) &&
      (wanted.length === 0 || memory.tags.some((tag) => wanted.includes(tag))) &&
      memory.created >= since,
  );
}

/** By its id, or by the end of that where it is the only one. */
export function findMemory(setup: Setup, id: string): Memory {
  const typed = id.trim().toLowerCase();
  const [found, other] = listMemories(setup).filter((memory) => memory.id === typed || memory.id.endsWith(`-${typed}`));
  if (found && !other) return found;
  const problem = found ? `More than one lesson's id ends in "${id}".` : `There is no lesson "${id}".`;
  throw new UserError(problem, 'vralphy memory list shows their ids.');
}

/** A lesson that is already known is not added again. */
export async function addMemory(
  setup: Setup,
  text: string,
  { type = 'pattern', tags = '' }: MemoryFilter,
): Promise<{ memory: Memory; isNew: boolean }> {
  const content = plainText(text)
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .replace(/[^\S\n]+$/gm, '')
    .trim();
  if (content === '') throw new UserError('The lesson is empty.', 'Put its text in quotes after add.');
  if (content.length > LONGEST_LESSON || tags.length > LONGEST_TAGS)
    throw new UserError(`A lesson may have ${LONGEST_LESSON} characters, and its tags ${LONGEST_TAGS}.`, 'Shorten it.');
  const known = listMemories(setup);
  const given = {
    id: unusedId(known),
    type: typeNamed(type),
    content,
    tags: tagsIn(setup.redact(tags)),
    created: dayOf(Date.now()),
  };
  const memory = withoutSecrets(given, setup);
  if (memory.content !== content) setup.view.say('warning', 'A secret was left out of the lesson.');
  const same = known.find((other) => oneLine(other.content) === oneLine(memory.content));
  if (!same) await save(setup, memory.id, memory);
  return { memory: same ?? memory, isNew: !same };
}

export async function deleteMemory(setup: Setup, typed: string): Promise<Memory> {
  const memory = findMemory(setup, typed);
  const { id } = memory;
  if (memoriesIn(setup.root, RALPH_MEMORIES).some((other) => other.id === id)) {
    // During a run, an edit to that file would be mistaken for an agent's work.
    if (liveInbox(setup))
      throw new UserError(
        `${id} is in ${RALPH_MEMORIES}, which a run only reads.`,
        'Delete it when the run has ended.',
      );
    const path = join(setup.root, RALPH_MEMORIES);
    await exclusively(setup, () => writeWhole(path, withoutMemory(readIfPresent(path) ?? '', id)));
  }
  await save(setup, id, null);
  return memory;
}

async function save(setup: Setup, id: string, memory: Memory | null): Promise<void> {
  const inbox = liveInbox(setup);
  if (inbox) return setup.flags.dryRun ? undefined : postEdit(inbox, id, memory);
  await exclusively(setup, () => {
    // A run that was killed may have left edits in its inbox.
    const earlier = lastInbox(setup);
    const leftovers = pendingEdits(earlier);
    saveLessons(setup, [...leftovers, { id, memory }]);
    if (earlier) clearEdits(earlier, leftovers);
  });
}

/** The inbox of the run that started this process, or else of the one that holds the checkout. */
function liveInbox(setup: Setup): string | null {
  return setup.env.VRALPHY_MEMORY_INBOX || agentInboxOf(liveRunHere(setup));
}

function lastInbox(setup: Setup): string | null {
  return agentInboxOf(listRuns(stateDirOf(setup, setup.env)).at(-1));
}

async function exclusively(setup: Setup, write: () => void): Promise<void> {
  if (setup.flags.dryRun) return;
  for (let waited = 0; ; waited += LOCK_POLL_MS) {
    const lock = await acquireLock(join(stateDirOf(setup, setup.env), 'memory'));
    if ('release' in lock) {
      try {
        return write();
      } finally {
        lock.release();
      }
    }
    if (waited > LOCK_TIMEOUT_MS)
      throw new UserError(`Process ${lock.heldBy} is writing ${LAYOUT.memories}.`, 'Try again.', EXIT.failed);
    await sleep(LOCK_POLL_MS);
  }
}

function typeNamed(word: string): MemoryType {
  const type = memoryTypeOf(word);
  if (type) return type;
  throw new UserError(
    `There is no type of lesson named "${word}".`,
    `Use one of: ${Object.keys(MEMORY_TYPES).join(', ')}.`,
  );
}

function unusedId(known: readonly Memory[]): string {
  const id = `mem-${Math.floor(Date.now() / 1000)}-${randomBytes(2).toString('hex')}`;
  return known.some((memory) => memory.id === id) ? unusedId(known) : id;
}

function dayOf(epochMs: number): string {
  return new Date(epochMs).toISOString().slice(0, 10);
}
