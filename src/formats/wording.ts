// Joins, counts and shortens text for messages.

import { clip, oneLine, plainText } from './text.ts';

/** A text that may be absent. */
export type Part = string | false | null | undefined;

/** `1 task`, `2 tasks`. */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** The first few names, and how many more there are. */
export function listed(names: readonly string[], most = 8): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

/** The start of a text, on one line. */
export function gist(text: string, maxChars: number): string {
  return clip(oneLine(text), maxChars);
}

/** A Markdown code block that nothing in the text can close. */
export function fenced(text: string): string {
  const fence = backticksAround(text, 3);
  return `${fence}\n${plainText(text).trimEnd()}\n${fence}`;
}

/** Joins paragraphs, leaving out the absent ones. */
export function paragraphs(...parts: Part[]): string {
  const trimmed = parts.map((part) => part && part.trim());
  return joined('\n\n', trimmed);
}

/** A limit as a user would set it: `1h30m`, `0.5s`, `none`. */
export function durationText(milliseconds: number): string {
  const parts = {
    h: Math.floor(milliseconds / 3_600_000),
    m: Math.floor(milliseconds / 60_000) % 60,
    s: (milliseconds % 60_000) / 1000,
  };
  const shown = Object.entries(parts).filter(([, count]) => count > 0);
  return shown.map(([unit, count]) => `${count}${unit}`).join('') || 'none';
}

/** More backticks than the text has in a row, and at least `fewest`. */
export function backticksAround(text: string, fewest = 1): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));
}

/** `idleTimeout` is `--idle-timeout`. */
export function flagFor(option: string): string {
  return `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
}

/** The first few items, and then one that says how many more there are. */
export function atMost(most: number, items: readonly string[]): string[] {
  return items.length > most ? [...items.slice(0, most), `and ${items.length - most} more`] : [...items];
}

/** Leaves out the absent parts. */
export function joined(separator: string, parts: readonly Part[]): string {
  return parts.filter(Boolean).join(separator);
}
