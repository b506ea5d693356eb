import { loadSetup } from '../../config/setup.ts';
import { gist } from '../../formats/wording.ts';
import { addMemory, deleteMemory, findMemory, listMemories } from '../../run/memory/commands.ts';
import type { Memory } from '../../run/memory/memories.ts';
import { addedAt, memoryDigest, searchMemories } from '../../run/memory/relevance.ts';
import { say, sayJson, table } from '../terminal/say.ts';
import type { Handler, Invoked } from './define.ts';
import { sessionOf } from './session.ts';

const BYTES_PER_TOKEN = 4;
const PRIME_TOKENS = 2000;

const setupOf = (invoked: Invoked) => loadSetup(sessionOf(invoked));
const wordsOf = ({ args }: Invoked) => args.flat().join(' ');

export const addCommand: Handler = async (invoked) => {
  const { memory, isNew } = await addMemory(setupOf(invoked), wordsOf(invoked), invoked.flags);
  const verb = invoked.flags.dryRun ? 'Would add' : 'Added';
  return answer(invoked, memory, `${isNew ? verb : 'Already known as'} ${memory.id}.`, [memory]);
};

export const deleteCommand: Handler = async (invoked) => {
  const memory = await deleteMemory(setupOf(invoked), wordsOf(invoked));
  const verb = invoked.flags.dryRun ? 'Would delete' : 'Deleted';
  return answer(invoked, memory, `${verb} ${memory.id}: ${gist(memory.content, 200)}`, [memory]);
};

export const showCommand: Handler = (invoked) => {
  const memory = findMemory(setupOf(invoked), wordsOf(invoked));
  const details = [memory.id, memory.type, memory.tags.join(', '), memory.created].filter(Boolean).join(' · ');
  return answer(invoked, memory, `${details}\n${memory.content}`, [memory]);
};

export const listCommand: Handler = (invoked) => {
  const last = Number(invoked.flags.last ?? Number.POSITIVE_INFINITY);
  const oldestFirst = filtered(invoked).sort((a, b) => addedAt(a) - addedAt(b));
  return list(invoked, oldestFirst.slice(-last), 'No lessons. Add one with: vralphy memory add "..."');
};

export const searchCommand: Handler = (invoked) =>
  list(invoked, searchMemories(filtered(invoked), wordsOf(invoked)), 'No lesson matches.');

export const primeCommand: Handler = (invoked) => {
  const tokens = Number(invoked.flags.budget ?? PRIME_TOKENS) || Number.POSITIVE_INFINITY;
  const text = memoryDigest(filtered(invoked), wordsOf(invoked), tokens * BYTES_PER_TOKEN);
  return answer(invoked, { text }, text, []);
};

function filtered(invoked: Invoked): Memory[] {
  const { type, tags, recent, budget: _tokens, ...flags } = invoked.flags;
  return listMemories(setupOf({ ...invoked, flags }), { type, tags, recent: recent && Number(recent) });
}

function list(invoked: Invoked, memories: Memory[], whenEmpty: string): void {
  const rows = memories.map(({ id, type, content, tags }) => [
    id,
    type,
    gist(content, 400) + (tags.length > 0 ? ` [${tags.join(', ')}]` : ''),
  ]);
  return answer(invoked, { lessons: memories }, table(rows) || whenEmpty, memories);
}

function answer({ flags }: Invoked, value: object, text: string, about: Memory[]): void {
  const shown = flags.format === 'quiet' ? about.map(({ id }) => id).join('\n') : text;
  if (flags.json) sayJson(value);
  // ralph-orchestrator's --format json has no object around a list of lessons.
  else if (flags.format === 'json') sayJson('lessons' in value ? value.lessons : value);
  else if (shown) say('result', shown);
}
