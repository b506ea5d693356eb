import { expect, test } from 'vitest';
import { parseConfig } from '../../src/config/parse.ts';
import { readCollection } from '../../src/features/hats/collection/collection.ts';
import { fileLayer } from '../../src/features/hats/collection/layer.ts';
import { parseRalph } from '../../src/features/prompt/ralph/ralph.ts';
import { parsePlan } from '../../src/plan/parse.ts';
import { criteriaOf } from '../../src/plan/spec.ts';
import { planProblems } from '../../src/plan/validate.ts';
import { parseMemories } from '../../src/run/memory/format.ts';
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

test.each(PAGES)('the commands that %s mentions in passing exist, with their flags', async (page) => {
  const spans = tokensOf(page).flatMap(({ children }) => children?.filter(({ type }) => type === 'code_inline') ?? []);
  const refusals = await refusalsIn(spans.map(({ content }) => content).join('\n'));
  // A mention may leave out a value, or have a placeholder for one.
  expect(refusals.filter((refusal) => / no (command "\w|flag)/.test(refusal))).toEqual([]);
});

test.each([
  ['jsonc config', (text) => parseConfig(text, 'the example')],
  ['markdown spec', (text) => expect(criteriaOf(text)).not.toEqual([])],
  ['markdown ralph', (text) => expect(parseRalph(text, 'RALPH.md').warnings).toEqual([])],
  ['markdown lessons', (text) => expect(parseMemories(text)).not.toEqual([])],
  ['yaml hats', (text) => expect(readCollection(fileLayer(text, 'hats.yml')).warnings).toEqual([])],
  ['markdown plan', (text) => expect(planProblems(parsePlan(text), () => false)).toEqual([])],
])('every block that is marked as %s is a valid one', (mark, read) => {
  const blocks = PAGES.flatMap(blocksOf).filter(({ info }) => info === mark);
  expect(blocks.length).toBeGreaterThan(0);
  for (const { content } of blocks) expect(() => read(content), content).not.toThrow();
});
