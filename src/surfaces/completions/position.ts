import type { Argument, Command, Option } from 'commander';
import { split } from 'shlex';
import { bestEffort } from '../../errors.ts';

/** Stands at the cursor, so that a word that has not begun is still a word. */
const CURSOR = '\0';

/** What the word at the cursor can be. */
export interface Position {
  command: Command;
  /** The flag or argument whose value it is. */
  slot: Option | Argument | undefined;
  /** `--flag=`, where the value shares a word with its flag. */
  lead: string;
  /** What there is of it, after the lead. */
  typed: string;
  mayBeFlag: boolean;
  mayBeCommand: boolean;
}

/** Reads a line up to the cursor as commander would. */
export function positionIn(line: string, program: Command): Position {
  const words = wordsOf(line).slice(1);
  const word = (words.pop() ?? '').replace(CURSOR, '');
  let command = program;
  let waiting: Option | undefined;
  let [operands, takesFlags] = [0, true];
  for (const earlier of words) {
    if (waiting) waiting = undefined;
    else if (takesFlags && earlier === '--') takesFlags = false;
    else if (takesFlags && /^-./.test(earlier)) waiting = takingValue(command, earlier);
    else {
      const inner = operands === 0 && command.commands.find((one) => [one.name(), ...one.aliases()].includes(earlier));
      if (inner) command = inner;
      else operands++;
    }
  }

  const [lead = '', flag = ''] = (takesFlags && !waiting && /^(--[^=]+)=/.exec(word)) || [];
  const here = { command, lead, typed: word.slice(lead.length), mayBeFlag: false, mayBeCommand: false };
  if (waiting || lead) return { ...here, slot: waiting ?? takingValue(command, flag) };
  if (takesFlags && word.startsWith('-')) return { ...here, slot: undefined, mayBeFlag: true };
  const slot = command.registeredArguments.find(({ variadic }, index) => variadic || index === operands);
  return { ...here, slot, mayBeCommand: operands === 0 };
}

/** A command and those that it is under, whose flags it takes too. */
export function lineageOf(command: Command): Command[] {
  return [command, ...(command.parent ? lineageOf(command.parent) : [])];
}

export function placeholderOf(slot: Position['slot']): string | undefined {
  return slot && 'flags' in slot ? /<(.+)>/.exec(slot.flags)?.[1] : slot?.name();
}

function takingValue(command: Command, flag: string): Option | undefined {
  return lineageOf(command)
    .flatMap(({ options }) => options)
    .find(({ long, short, required }) => required && (flag === long || flag === short));
}

/** The cursor may be inside quotes that are yet to be closed. */
function wordsOf(line: string): string[] {
  const closedBy = (quote: string) => bestEffort(() => split(line.trimStart() + CURSOR + quote));
  return closedBy('') ?? closedBy('"') ?? closedBy("'") ?? [];
}
