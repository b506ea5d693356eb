import { expect } from 'vitest';
import { tokensOf } from './pages.js';

/** Clock times, durations, commit ids and run ids, which differ from one run to the next. */
const CHANCE = /\b(\d\d:\d\d|(\d+m)?\d+s|[\da-f]{7}|\d{8}-\d{9}-\w+)\b/g;

/** The commands that a page shows after `$`, each with the heading that it is under and the lines that it prints. */
export function transcriptsIn(page) {
  let heading;
  return tokensOf(page).flatMap(({ type, content }, at, tokens) => {
    if (type === 'heading_open') heading = tokens[at + 1].content;
    if (type !== 'fence' || !content.startsWith('$ ')) return [];
    const parts = content.split(/^\$ /m).slice(1);
    return parts
      .map((part) => part.split('\n').filter(Boolean))
      .map(([command, ...lines]) => ({ heading, command, lines }));
  });
}

/** Each stream has its share of these lines, whole and in order, among others. A `…` stands for any text. */
export function expectLines({ stdout, stderr }, lines) {
  const streams = [stdout, stderr].map((text) => text.replace(CHANCE, '#').split('\n'));
  for (const line of lines) {
    const pattern = line
      .replace(CHANCE, '#')
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replaceAll('…', '.*');
    const fits = (printed) => new RegExp(`^${pattern}$`).test(printed);
    const left = streams.find((stream) => stream.some(fits));
    expect(left, `The manual has:\n${line}\n\nThe command printed:\n${stdout}${stderr}`).toBeDefined();
    left.splice(0, left.findIndex(fits) + 1);
  }
}
