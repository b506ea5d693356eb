import { plainText } from '../../formats/text.ts';
import { gist } from '../../formats/wording.ts';

const LONGEST_SUBJECT = 100;
const LONGEST_MESSAGE = 2000;
const DECORATION = /^[\s>#*_`"-]*((suggested )?(commit )?(commit|subject|message)[*_]*:[\s*_`"]*)?/i;
const CONVENTIONAL = /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^()]+\))?!?: \S/;

/** The last conventional-commit line in an agent's message, else the task's title. */
export function commitSubject(message: string, title: string): string {
  return (
    gist(plainLines(message).findLast((line) => CONVENTIONAL.test(line)) ?? title, LONGEST_SUBJECT) || 'Finish a task'
  );
}

/**
 * What else an agent may have meant as the commit message, for a hook with a format of its own: the code block that ends
 * its message, a line that is labelled as one, and its last line.
 */
export function otherMessages(message: string): string[] {
  const tail = plainText(message.slice(-LONGEST_MESSAGE)).trimEnd();
  const block = /(?:^|\n)```\w*\n((?:(?!```)[^])+)\n```$/.exec(tail)?.[1];
  const labelled = tail.split('\n').findLast((line) => DECORATION.exec(line)?.[1]);
  const lines = plainLines(`${labelled ?? ''}\n${tail.slice(tail.lastIndexOf('\n') + 1)}`);
  // Only vralphy says which task a commit lands, and on what evidence.
  const all = [block ?? '', ...lines].map((text) => text.replace(/^\s*(Vralphy-|This reverts commit).*/gim, '').trim());
  return [...new Set(all.filter((text) => /\w\W* \W*\w/.test(text)))];
}

function plainLines(message: string): string[] {
  return message.split('\n').map((whole) => {
    const line = whole.slice(0, LONGEST_SUBJECT * 2);
    const opening = DECORATION.exec(line)?.[0] ?? '';
    const closing = /[*_`"]*$/.exec(opening)?.[0].length ?? 0;
    const text = line.slice(opening.length).trimEnd();
    return closing > 0 && /[*_`"]$/.test(text) ? text.slice(0, -closing) : text;
  });
}
