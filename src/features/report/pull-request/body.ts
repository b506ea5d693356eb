import { UserError } from '../../../errors.ts';
import { clip } from '../../../formats/text.ts';

/** GitHub refuses a longer body. */
const BODY_CHARS = 65_536;
const LEAST_REPORT_CHARS = 1000;
const [START, END] = ['<!-- vralphy report -->', '<!-- end of vralphy report -->'];

/** A pull request's body with the report in place of the last one. What people wrote around that stays. */
export function bodyWith(existing: string, report: (maxChars: number) => string): string {
  const [start, end] = [existing.indexOf(START), existing.lastIndexOf(END)];
  const before = start === -1 ? existing && `${existing}\n\n` : existing.slice(0, start);
  const after = start !== -1 && end > start ? existing.slice(end + END.length) : '';
  const around = (text: string) => `${before}${START}\n\n${text}\n\n${END}${after}`;
  const room = BODY_CHARS - around('').length;
  if (room < LEAST_REPORT_CHARS)
    throw new UserError("The pull request's description leaves no room for the report.", 'Shorten it on GitHub.');
  return around(clip(report(room).trimEnd(), room));
}
