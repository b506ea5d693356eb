import { escapeRegExp } from '../../formats/escape-regexp.ts';
import { plainText } from '../../formats/text.ts';

const FENCE = /^\s*(```|~~~)/;
/** Words that show that a sentence only mentions the signal, as in "I will print ... when". */
const MENTION =
  /(\b(not|cannot|never|without|will|would|should|must|shall|when|once|until|unless|if|before|says?|said|asks?|asked|told)|n['’]t|['’]ll)\b/i;
const LOOK_BACK = 200;
const ECHOED_NEIGHBOURS = 2;

/** Matches the signal in its `<promise>` tag, unless the sentence continues after the tag. */
export function promisePattern(signal: string): RegExp {
  const words = signal.split(/\s+/).map(escapeRegExp);
  return new RegExp(String.raw`<promise>\s*${words.join(String.raw`\s+`)}\s*</promise>(?![*_]*,? +\p{Ll})`, 'u');
}

/** Whether an agent's answer gives the signal, only quotes or mentions it, or lacks it. */
export function readSignal(answer: string, prompt: string, signal: RegExp): 'given' | 'quoted' | 'absent' {
  const text = plainText(answer);
  const matches = [...text.matchAll(new RegExp(signal, `${signal.flags}g`))];
  const promptLines = nonBlank(plainText(prompt).split('\n'));
  const isGiven = ({ 0: match, index }: RegExpExecArray) => {
    const start = index + match.length - match.trimStart().length;
    const above = text.slice(0, start).split('\n');
    const lead = above.pop() ?? '';
    const [rest = '', ...below] = text.slice(start).split('\n');
    const isFenced = above.filter((line) => FENCE.test(line)).length % 2 === 1;
    const line = { text: (lead + rest).trim(), above: nonBlank(above).reverse(), below: nonBlank(below) };
    return !isFenced && !isQuoting(lead) && !isEcho(line, match.trim(), promptLines);
  };
  if (matches.some(isGiven)) return 'given';
  return matches.length > 0 ? 'quoted' : 'absent';
}

/** `lead` is the line up to the signal. */
function isQuoting(lead: string): boolean {
  const isOpen = (marks: RegExp) => (lead.match(marks)?.length ?? 0) % 2 === 1;
  if (/^\s*>/.test(lead) || /(^|\s)['‘]$/.test(lead) || isOpen(/`/g) || isOpen(/["“”]/g)) return true;
  const sentences = lead.slice(-LOOK_BACK).split(/[.!?]\s/);
  return MENTION.test(sentences.at(-1) ?? '');
}

/** Whether the line is copied from the prompt, judging by its words or neighbours. `above` has the nearest first. */
function isEcho(
  line: { text: string; above: string[]; below: string[] },
  signal: string,
  promptLines: string[],
): boolean {
  const [opening = ''] = signal.split('\n');
  const hasOtherWords = (text: string) => (text.replace(opening, '').match(/\p{L}+/gu)?.length ?? 0) >= 3;
  return promptLines.some((original, at) => {
    if (!original.includes(opening) || !line.text.endsWith(original)) return false;
    if (hasOtherWords(original)) return true;
    const shared = (lines: string[], step: number) =>
      [...lines, ''].findIndex((text, far) => !text.endsWith(promptLines[at + step * (far + 1)] ?? '\n'));
    const [before, after] = [shared(line.above, -1), shared(line.below, 1)];
    const isIntroduced = before > 0 && promptLines[at - 1]?.endsWith(':');
    return isIntroduced || before + after >= Math.min(ECHOED_NEIGHBOURS, promptLines.length - 1);
  });
}

function nonBlank(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter(Boolean);
}
