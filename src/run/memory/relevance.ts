import { linesWithin, overlapWith } from '../../formats/relevance.ts';
import { gist } from '../../formats/wording.ts';
import type { Memory } from './format.ts';

const TAG_WEIGHT = 3;
const LONGEST_LINE = 320;

export const addedAt = ({ id }: Memory) => Number(id.split('-')[1]);

/** The most relevant first, and then the newest. A word counts for more in a tag. */
function byRelevance(memories: readonly Memory[], about: string): Memory[] {
  const weigh = overlapWith(
    about,
    memories.flatMap(({ content, tags }) => [content, tags.join(' ')]),
  );
  return memories
    .map((memory) => ({ memory, score: weigh(memory.content) + TAG_WEIGHT * weigh(memory.tags.join(' ')) }))
    .reverse()
    .sort((a, b) => b.score - a.score || addedAt(b.memory) - addedAt(a.memory))
    .map(({ memory }) => memory);
}

/** Those that hold every word of the query, in their text or their tags, the most relevant first. */
export function searchMemories(memories: readonly Memory[], query: string): Memory[] {
  const folded = (text: string) => text.normalize().toLowerCase();
  const words = folded(query).split(/\s+/);
  const matches = ({ content, tags }: Memory) =>
    words.every((word) => folded(`${content} ${tags.join(' ')}`).includes(word));
  return byRelevance(memories.filter(matches), query);
}

/** A list for a brief, in at most `maxBytes`. What does not fit is counted. */
export function memoryDigest(memories: readonly Memory[], about: string, maxBytes: number): string {
  const lines = byRelevance(memories, about).map(({ type, content }) => `- ${type}: ${gist(content, LONGEST_LINE)}`);
  const remainder = (count: number) => `- ${count} more: \`vralphy memory search WORDS\``;
  return linesWithin(lines, maxBytes, remainder, (text) => Buffer.byteLength(text));
}
