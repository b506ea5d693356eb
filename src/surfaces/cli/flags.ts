import { type Argument, Option } from 'commander';
import { UserError } from '../../errors.ts';

export const JSON_FLAG = ['--json', 'print JSON'] as const;
export const JSON_EVENTS = ['--json', 'print each event as one line of JSON'] as const;
export const FROM_FOLDER = ['--from <folder>', 'work in that folder'] as const;
export const HATS_FLAG = ['-H, --hats <source>', 'a hats file, or builtin:NAME (see vralphy hats)'] as const;
export const FOLLOW = ['-f, --follow', 'go on until the run ends'] as const;
export const TRUST = ['--trust-changes', 'trust mid-run edits to specs, prompts or config'] as const;

/** For a flag that may be given more than once. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A parser for a value that counts something. The value stays text, as every other value does. */
export function count(name: string) {
  return (text: string): string => {
    if (/^0*[1-9]\d{0,8}$/.test(text)) return text;
    throw new UserError(`${name} cannot be "${text}".`, 'It must be a whole number from 1 up.');
  };
}

/** Limits a flag or an argument to these values, which Tab completion then offers. */
export function withChoices<Slot extends Option | Argument>(slot: Slot, choices: readonly string[]): Slot {
  const name = slot instanceof Option ? slot.long : `<${slot.name()}>`;
  slot.choices(choices).argParser((text) => {
    if (choices.includes(text)) return text;
    throw new UserError(`${name} cannot be "${text}".`, `Use one of: ${choices.join(', ')}.`);
  });
  return slot;
}
