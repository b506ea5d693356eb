import { clip } from '../../documents/text.ts';
import { paragraphs } from '../../documents/wording.ts';
import { Ink } from './ink.ts';
import type { Report } from './model.ts';

/** `forSharing` is for a pull request: it names no path of this machine, and notifies or closes nothing. */
export function markdownOf(report: Report, options: { forSharing?: boolean; maxChars?: number } = {}): string {
  const ink = new Ink(report.run, options.forSharing);
  const tasks = report.tasks.map(({ id, title }) => `- ${id} ${ink.text(title)}`);
  return clip(`${paragraphs(ink.text(report.verdict), tasks.join('\n'))}\n`, options.maxChars ?? Infinity);
}
