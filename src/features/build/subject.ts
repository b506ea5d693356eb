import { gist } from '../../formats/wording.ts';

const LONGEST_SUBJECT = 100;
const DECORATION = /^[\s>#*_`"-]*((suggested )?(commit )?(commit|subject|message)[*_]*:[\s*_`"]*)?/i;
const CONVENTIONAL = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^()]+\))?!?: \S/;

/** The last conventional-commit line in an agent's message, else the task's title. */
export function commitSubject(message: string, title: string): string {
  const lines = message.split('\n').map((whole) => {
    const line = whole.slice(0, LONGEST_SUBJECT * 2);
    const opening = DECORATION.exec(line)?.[0] ?? '';
    const closing = /[*_`"]*$/.exec(opening)?.[0].length ?? 0;
    const text = line.slice(opening.length).trimEnd();
    return closing > 0 && /[*_`"]$/.test(text) ? text.slice(0, -closing) : text;
  });
  return gist(lines.findLast((line) => CONVENTIONAL.test(line)) ?? title, LONGEST_SUBJECT) || 'Finish a task';
}
