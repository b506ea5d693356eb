import { wordsOf } from './extension-index.ts';
import type { Memory } from './memories.ts';
import { gist } from './wording.ts';

const TAG_WEIGHT = 3;
const LONGEST_LINE = 320;

const bytesIn = (text: string) => new TextEncoder().encode(text).length;
const ageOf = ({ id }: Memory) => Number(id.split('-')[1]);

/** The most relevant first, and then the newest. A word counts for more in a tag, and for less the more lessons have it. */
export function byRelevance(memories: readonly Memory[], about: string): Memory[] {
  const wanted = new Set(wordsOf(about));
  const shared = (text: string) => [...new Set(wordsOf(text))].filter((word) => wanted.has(word));
  const candidates = memories.map((memory) => ({
    memory,
    inText: shared(memory.content),
    inTags: shared(memory.tags.join(' ')),
  }));
  const holders = new Map<string, number>();
  for (const word of candidates.flatMap(({ inText, inTags }) => [...inText, ...inTags]))
    holders.set(word, (holders.get(word) ?? 0) + 1);
  const weigh = (words: string[]) =>
    words.reduce((sum, word) => sum + Math.min(word.length, 8) / (holders.get(word) ?? 1), 0);
  return candidates
    .map(({ memory, inText, inTags }) => ({ memory, score: weigh(inText) + TAG_WEIGHT * weigh(inTags) }))
    .reverse()
    .sort((a, b) => b.score - a.score || ageOf(b.memory) - ageOf(a.memory))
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
  if (bytesIn(lines.join('\n')) <= maxBytes) return lines.join('\n');
  const remainder = (count: number) => `- ${count} more: \`vralphy memory search WORDS\``;
  let room = maxBytes - bytesIn(remainder(lines.length));
  if (room < 0) return '';
  const listed = lines.filter((line) => {
    const fits = line.length < room && bytesIn(line) < room;
    if (fits) room -= bytesIn(line) + 1;
    return fits;
  });
  return [...listed, remainder(lines.length - listed.length)].join('\n');
}
