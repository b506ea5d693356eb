import { paragraphs } from '../../formats/wording.ts';
import { Ink } from './markdown-writer.ts';
import type { Report } from './model.ts';
import { SECTIONS } from './sections.ts';

const ROWS_TO_TRY = [Infinity, 200, 100, 50, 25, 10, 5, 2];
const CUT = '\n\nCut to fit. `vralphy report` prints the rest.\n';

/**
 * `forSharing` is for a pull request: it names no path of this machine, and notifies or closes nothing. To fit
 * `maxChars`, every list is shortened before any section is lost.
 */
export function reportMarkdown(
  report: Report,
  { forSharing = false, maxChars = Infinity }: { forSharing?: boolean; maxChars?: number } = {},
): string {
  let text = '';
  for (const rows of ROWS_TO_TRY) {
    const ink = new Ink(forSharing ? report.run : null, rows);
    text = `${paragraphs(...SECTIONS.map((section) => section(report, ink)))}\n`;
    if (text.length <= maxChars) return text;
  }
  // Half a line could end inside a code span, and turn its text into markup.
  const wholeLines = text.slice(0, Math.max(0, text.lastIndexOf('\n', maxChars - CUT.length)));
  return (wholeLines.trimEnd() + CUT).slice(0, maxChars);
}
