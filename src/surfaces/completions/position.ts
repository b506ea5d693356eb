import type { Argument, Command, Option } from 'commander';
import { split } from 'shlex';
import { bestEffort } from '../../errors.ts';

/** Appended at the cursor, so that splitting gives a last word even when none of it is typed yet. */
const CURSOR = '\0';

/** What the word at the cursor can be. */
export interface Position {
  command: Command;
  /** The flag or argument whose value it is. */
  slot: Option | Argument | undefined;
  /** `--flag=`, where the value shares a word with its flag. */
  prefix: string;
  /** The part of the word that is typed, after the prefix. */
  typed: string;
  mayBeFlag: boolean;
  mayBeCommand: boolean;
}

/** Reads a line up to the cursor as commander would. */
export function positionIn(line: string, program: Command): Position {
  const words = wordsOf(line).slice(1);
  const word = (words.pop() ?? '').replace(CURSOR, '');
  let command = program;
  let needsValue: Option | undefined;
  let [operands, takesFlags] = [0, true];
  for (const earlier of words) {
    if (needsValue) needsValue = undefined;
    else if (takesFlags && earlier === '--') takesFlags = false;
    else if (takesFlags && /^-./.test(earlier)) needsValue = takingValue(command, earlier);
    else {
      const inner = operands === 0 && command.commands.find((one) => [one.name(), ...one.aliases()].includes(earlier));
      if (inner) command = inner;
      else operands++;
    }
  }

  const [prefix = '', flag = ''] = (takesFlags && !needsValue && /^(--[^=]+)=/.exec(word)) || [];
  const common = { command, prefix, typed: word.slice(prefix.length), mayBeFlag: false, mayBeCommand: false };
  if (needsValue || prefix) return { ...common, slot: needsValue ?? takingValue(command, flag) };
  if (takesFlags && word.startsWith('-')) return { ...common, slot: undefined, mayBeFlag: true };
  const slot = command.registeredArguments.find(({ variadic }, index) => variadic || index === operands);
  return { ...common, slot, mayBeCommand: operands === 0 };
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
