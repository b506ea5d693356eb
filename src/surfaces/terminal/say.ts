import picocolors from 'picocolors';
import type { View } from '../../config/session.ts';
import { joined } from '../../formats/wording.ts';
import { inert } from '../../system/inert.ts';
import { columnsOf, widthOf, wrapLine } from './width.ts';

const GAP = 2;

/** Results go to stdout, and all else to stderr. */
export const say: View['say'] = (level, text) => {
  const label = level === 'warning' ? `${coloursFor(process.stderr).yellow('warning:')} ` : '';
  (level === 'result' ? process.stdout : process.stderr).write(`${label}${inert(text)}\n`);
};

export function sayError(message: string, fix?: string): void {
  process.stderr.write(`${coloursFor(process.stderr).red('error:')} ${inert(joined('\n', [message, fix]))}\n`);
}

export function sayJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Rows in columns; the last cell may have several lines, and on a terminal it wraps within its column. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? [])
    .slice(0, -1)
    .map((_, column) => rows.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0));
  const margin = widths.reduce((sum, width) => sum + width + GAP, 0);
  const room = columnsOf(process.stdout) - margin;
  return rows
    .map((row) => {
      const head = widths.map((width, column) => row[column] + ' '.repeat(width + GAP - widthOf(row[column] ?? '')));
      const lines = (row.at(-1) ?? '').split('\n').flatMap((line) => wrapLine(line, room));
      return (head.join('') + lines.join(`\n${' '.repeat(margin)}`)).trimEnd();
    })
    .join('\n');
}

/** Keeps stdout free, for commands whose stdout another program reads. */
export const sayOnStderr: View['say'] = (level, text) => say(level === 'result' ? 'note' : level, text);

export type Colours = ReturnType<typeof picocolors.createColors>;

/** Colour only on a terminal that has it, and never with NO_COLOR. */
export function coloursFor(stream: NodeJS.WriteStream): Colours {
  return picocolors.createColors(Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
}
