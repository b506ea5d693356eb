import { split } from 'shlex';
import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.ts';
import { createProgram } from '../../src/surfaces/cli/program.ts';
import { PAGES, tokensOf } from './pages.js';

const program = createProgram();
/** At the start of a line or after `&&`, `|` or `;`, and up to the next of those, a redirection or a comment. */
const INVOCATION =
  /(?:^\s*(?:\$ )?|[&|;] )(?:[A-Z_]+=\S+ )*(?:vralphy|node bin\/vralphy\.js) ((?:"[^"]*"|'[^']*'|(?! (?:[&|#]|\d?>|< ))[^;"'])+)/g;

const blocksOf = (page) => tokensOf(page).filter(({ type }) => type === 'fence');

function invocationsIn(text) {
  const lines = text.replaceAll('\\\n', ' ').split('\n');
  // A run's header starts with the program's name too.
  return lines.flatMap((line) => (line.includes(' · ') ? [] : [...line.matchAll(INVOCATION)].map(([, rest]) => rest)));
}

function optionOf(command, flag) {
  const own = command.createHelp().visibleOptions(command);
  return (
    own.find(({ long, short }) => [long, short].includes(flag)) ?? (command.parent && optionOf(command.parent, flag))
  );
}

/** The first word that the command line would refuse. */
function unknownWordIn(invocation) {
  const words = split(invocation);
  let command = program;
  let operands = 0;
  while (words.length > 0) {
    const word = words.shift();
    const inner = command.commands.find((one) => [one.name(), ...one.aliases()].includes(word));
    const { registeredArguments: takes } = command;
    if (inner) command = inner;
    else if (/^--?[a-z]/i.test(word)) {
      const option = optionOf(command, word.split('=')[0]);
      if (!option) return word;
      if (option.required && !word.includes('=')) words.shift();
      if (option.optional && !words[0]?.startsWith('-')) words.shift();
    } else if (++operands > takes.length && !takes.at(-1)?.variadic) return word;
  }
  return null;
}

test('a wrong command or flag is noticed, wherever it stands in a line', () => {
  const text = `$ vralphy plan 3 && vralphy biuld
    A=1 vralphy --engine codex tasks add "a | b" --checks x > out # vralphy nope
    cat x | vralphy loops marge 3fa`;
  expect(invocationsIn(text).map(unknownWordIn)).toEqual([null, 'biuld', '--checks', 'marge']);
});

test.each(PAGES)('the examples in %s name real commands and flags', (page) => {
  const invocations = blocksOf(page).flatMap(({ content }) => invocationsIn(content));
  expect(invocations.filter(unknownWordIn)).toEqual([]);
});

test('every block that is marked as a config is a valid one', () => {
  const configs = PAGES.flatMap(blocksOf).filter(({ info }) => info === 'jsonc config');
  expect(configs.length).toBeGreaterThan(0);
  for (const { content } of configs) expect(() => parseConfig(content, 'the example'), content).not.toThrow();
});
