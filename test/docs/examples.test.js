import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.ts';
import { commandLinesIn, refusalsIn } from '../support/command-lines.js';
import { PAGES, tokensOf } from './pages.js';

const blocksOf = (page) => tokensOf(page).filter(({ type }) => type === 'fence');

test('a wrong command or flag is noticed, wherever it stands in a line', async () => {
  const text = `$ vralphy plan 3 && vralphy biuld
    A=1 vralphy --engine codex tasks add "a | b" --checks x > out # vralphy nope
    cat x | vralphy loops merge; eval "$(vralphy completions csh)"
    claude mcp add vralphy -- vralphy run --promt x`;
  expect(commandLinesIn(text)).toHaveLength(6);
  expect((await refusalsIn(text)).join('\n')).toMatch(/^.*biuld.*\n.*--checks.*\n.*<loop>.*\n.*csh.*\n.*--promt.*$/);
});

test.each(PAGES)('the command lines in %s parse', async (page) => {
  const blocks = blocksOf(page).map(({ content }) => content);
  expect(await refusalsIn(blocks.join('\n'))).toEqual([]);
});

test('every block that is marked as a config is a valid one', () => {
  const configs = PAGES.flatMap(blocksOf).filter(({ info }) => info === 'jsonc config');
  expect(configs.length).toBeGreaterThan(0);
  for (const { content } of configs) expect(() => parseConfig(content, 'the example'), content).not.toThrow();
});
