import { loadSetup } from '../../../config/setup.ts';
import { addMemory, deleteMemory, findMemory, listMemories } from '../../../features/memory/commands.ts';
import { gist } from '../../../formats/wording.ts';
import type { Memory } from '../../../run/memory/format.ts';
import { addedAt, memoryDigest, searchMemories } from '../../../run/memory/relevance.ts';
import { say, sayJson, table } from '../../terminal/say.ts';
import type { CommandContext, Handler } from '../context.ts';
import { sessionOf } from './session.ts';

const BYTES_PER_TOKEN = 4;
const PRIME_TOKENS = 2000;

const setupOf = (context: CommandContext) => loadSetup(sessionOf(context));
const wordsOf = ({ args }: CommandContext) => args.flat().join(' ');

export const addCommand: Handler = async (context) => {
  const { memory, isNew } = await addMemory(setupOf(context), wordsOf(context), context.flags);
  const verb = context.flags.dryRun ? 'Would add' : 'Added';
  return print(context, memory, `${isNew ? verb : 'Already known as'} ${memory.id}.`, [memory]);
};

export const deleteCommand: Handler = async (context) => {
  const memory = await deleteMemory(setupOf(context), wordsOf(context));
  const verb = context.flags.dryRun ? 'Would delete' : 'Deleted';
  return print(context, memory, `${verb} ${memory.id}: ${gist(memory.content, 200)}`, [memory]);
};

export const showCommand: Handler = (context) => {
  const memory = findMemory(setupOf(context), wordsOf(context));
  const details = [memory.id, memory.type, memory.tags.join(', '), memory.created].filter(Boolean).join(' · ');
  return print(context, memory, `${details}\n${memory.content}`, [memory]);
};

export const listCommand: Handler = (context) => {
  const last = Number(context.flags.last ?? Number.POSITIVE_INFINITY);
  const oldestFirst = filtered(context).sort((a, b) => addedAt(a) - addedAt(b));
  return list(context, oldestFirst.slice(-last), 'No lessons. Add one with: vralphy memory add "..."');
};

export const searchCommand: Handler = (context) =>
  list(context, searchMemories(filtered(context), wordsOf(context)), 'No lesson matches.');

export const primeCommand: Handler = (context) => {
  const tokens = Number(context.flags.budget ?? PRIME_TOKENS) || Number.POSITIVE_INFINITY;
  const text = memoryDigest(filtered(context), wordsOf(context), tokens * BYTES_PER_TOKEN);
  return print(context, { text }, text, []);
};

function filtered(context: CommandContext): Memory[] {
  const { type, tags, recent, budget: _tokens, ...flags } = context.flags;
  return listMemories(setupOf({ ...context, flags }), { type, tags, recent: recent && Number(recent) });
}

function list(context: CommandContext, memories: Memory[], whenEmpty: string): void {
  const rows = memories.map(({ id, type, content, tags }) => [
    id,
    type,
    gist(content, 400) + (tags.length > 0 ? ` [${tags.join(', ')}]` : ''),
  ]);
  return print(context, { lessons: memories }, table(rows) || whenEmpty, memories);
}

function print({ flags }: CommandContext, value: object, text: string, about: Memory[]): void {
  const shown = flags.format === 'quiet' ? about.map(({ id }) => id).join('\n') : text;
  if (flags.json) sayJson(value);
  // ralph-orchestrator's --format json has no object around a list of lessons.
  else if (flags.format === 'json') sayJson('lessons' in value ? value.lessons : value);
  else if (shown) say('result', shown);
}
