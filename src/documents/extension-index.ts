import { type Extension, SKILL_FILE } from './extension.ts';
import { clip, oneLine } from './text.ts';

const DESCRIPTION_CHARS = 160;
const MAX_FOLDERS = 5;

/** Lower-case words without a plural's s. Scripts that are written without spaces count by the character. */
export function wordsOf(text: string): string[] {
  const words = text
    .normalize()
    .toLowerCase()
    .replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, ' $& ')
    .match(/[\p{L}\p{M}\p{N}]+[+#]*/gu);
  return (words ?? []).map((word) => (word.length > 3 ? word.replace(/s$/, '') : word));
}

/** A trigger or a name in the task outranks shared words, and a word counts for less the more extensions have it. */
function byRelevance(extensions: Extension[], about: string): Extension[] {
  const taskWords = wordsOf(about);
  const inTask = new Set(taskWords);
  const task = ` ${taskWords.join(' ')} `;
  const isMentioned = (phrase: string) => taskWords.length > 0 && task.includes(` ${wordsOf(phrase).join(' ')} `);
  const candidates = extensions.map((extension) => {
    const words = new Set(wordsOf([extension.name, extension.description, ...extension.triggers].join(' ')));
    return { extension, shared: [...words].filter((word) => inTask.has(word)) };
  });
  const holders = new Map<string, number>();
  for (const word of candidates.flatMap(({ shared }) => shared)) holders.set(word, (holders.get(word) ?? 0) + 1);
  return candidates
    .map(({ extension, shared }) => ({
      extension,
      mentions: [extension.name, ...extension.triggers].filter(isMentioned).length,
      overlap: shared.reduce((sum, word) => sum + Math.min(word.length, 8) / (holders.get(word) ?? 1), 0),
    }))
    .sort((a, b) => b.mentions - a.mentions || b.overlap - a.overlap)
    .map(({ extension }) => extension);
}

/** The few folders that hold all these files, however many groups they are sorted into. */
function foldersOf(extensions: Extension[]): string[] {
  const folders = extensions.map(({ path }) => {
    const steps = path.split('/');
    return steps.slice(0, SKILL_FILE.test(steps.at(-1) ?? '') ? -2 : -1);
  });
  for (let depth = folders.reduce((most, { length }) => Math.max(most, length), 0); ; depth--) {
    const distinct = new Set(folders.map((steps) => steps.slice(0, depth).join('/') || '.'));
    if (distinct.size <= MAX_FOLDERS) return [...distinct];
  }
}

function entry({ name, description, path }: Extension): string {
  return oneLine(`- ${name}${description && `: ${clip(description, DESCRIPTION_CHARS)}`} (${path})`);
}

function remainder(count: number, folders: string[]): string {
  return oneLine(`- ${count} more in ${folders.join(', ')}`);
}

/** A list for a brief, the most relevant to `about` first. What does not fit is counted, with where to look for it. */
export function extensionIndex(extensions: Extension[], about: string, maxChars: number): string {
  const entries = byRelevance(extensions, about).map(entry);
  if (entries.join('\n').length <= maxChars) return entries.join('\n');

  const folders = foldersOf(extensions);
  const listed: string[] = [];
  let room = maxChars - remainder(entries.length, folders).length;
  for (const line of entries) {
    if (line.length >= room) continue;
    listed.push(line);
    room -= line.length + 1;
  }
  return clip([...listed, remainder(entries.length - listed.length, folders)].join('\n'), maxChars);
}
