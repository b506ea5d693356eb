import { linesWithin, overlapWith, stemsIn } from '../../formats/relevance.ts';
import { clip, oneLine } from '../../formats/text.ts';
import { type Extension, SKILL_FILE } from './extension.ts';

const DESCRIPTION_CHARS = 160;
const MAX_FOLDERS = 5;

/** A trigger or a name in the task outranks shared words. */
function byRelevance(extensions: Extension[], about: string): Extension[] {
  const taskWords = stemsIn(about);
  const task = ` ${taskWords.join(' ')} `;
  const isMentioned = (phrase: string) => taskWords.length > 0 && task.includes(` ${stemsIn(phrase).join(' ')} `);
  const textOf = ({ name, description, triggers }: Extension) => [name, description, ...triggers].join(' ');
  const overlap = overlapWith(about, extensions.map(textOf));
  return extensions
    .map((extension) => ({
      extension,
      mentions: [extension.name, ...extension.triggers].filter(isMentioned).length,
      overlap: overlap(textOf(extension)),
    }))
    .sort((a, b) => b.mentions - a.mentions || b.overlap - a.overlap)
    .map(({ extension }) => extension);
}

/** At most MAX_FOLDERS folders that hold all these files. Where there are more, their parents are named. */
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

/** A list for a brief, the most relevant to `about` first. What does not fit is counted, with where to look for it. */
export function extensionIndex(extensions: Extension[], about: string, maxChars: number): string {
  const folders = foldersOf(extensions).join(', ');
  return linesWithin(byRelevance(extensions, about).map(entry), maxChars, (count) =>
    oneLine(`- ${count} more in ${folders}`),
  );
}
