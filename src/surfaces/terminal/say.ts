import type { View } from '../../app/session.ts';
import { coloursFor } from './colours.ts';
import { inert } from './format.ts';

/** Results go to stdout, and all else to stderr. */
export const say: View['say'] = (level, text) => {
  const label = level === 'warning' ? `${coloursFor(process.stderr).yellow('warning:')} ` : '';
  (level === 'result' ? process.stdout : process.stderr).write(`${label}${inert(text)}\n`);
};

export function sayError(message: string, fix?: string): void {
  process.stderr.write(
    `${coloursFor(process.stderr).red('error:')} ${inert([message, fix].filter(Boolean).join('\n'))}\n`,
  );
}

export function sayJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Rows in columns; the last cell may be of any length, and may have several lines. */
export function table(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows
    .map((row) => {
      const head = row
        .slice(0, -1)
        .map((cell, column) => `${cell.padEnd(widths[column] ?? 0)}  `)
        .join('');
      return (head + (row.at(-1) ?? '').replaceAll('\n', `\n${' '.repeat(head.length)}`)).trimEnd();
    })
    .join('\n');
}
