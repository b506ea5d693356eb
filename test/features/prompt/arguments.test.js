import { expect, it } from 'vitest';
import { bindArguments, parseArguments } from '../../../src/features/prompt/arguments.ts';

const names = ['budget', 'max-tokens', 'until', 'until-green', 'name', 'delay', 'model', 'runs'];

function bind(line, declared = [], flags = {}) {
  const bound = bindArguments(
    parseArguments(line.split(' '), 0),
    { shown: 'R.md', declared, used: [] },
    { names, flags },
  );
  return [Object.fromEntries(bound.args), bound.flags];
}

it('gives positionals to the names that no flag has set', () => {
  expect(bind('src --dir=a=b --target -5', ['dir', 'focus'])).toEqual([{ dir: 'a=b', focus: 'src', target: '-5' }, {}]);
});

it("lets the file have a flag of ours that it declares, unless that is ralphify's too", () => {
  expect(bind('x', ['name', 'delay'], { name: 'n', delay: '5' })).toEqual([{ name: 'n', delay: 'x' }, { delay: '5' }]);
});

it.each(['budgt', 'budgte', 'Budget', 'max_tokens', 'maxtoken', 'untill', 'untilgreen', 'run'])(
  'takes --%s for a typo, unless it is declared',
  (name) => {
    expect(() => bind(`--${name}`)).toThrow('has no flag');
    expect(bind(`--${name} 1`, [name])[0]).toEqual({ [name]: '1' });
  },
);

it.each([
  ['--focus', /requires a value/],
  ['--focus --dir x', /requires a value/],
  ['a b', /"b" is one positional argument too many/],
  ['-x 1', /no flag -x/],
])('refuses %s', (line, message) => expect(() => bind(line, ['focus'])).toThrow(message));
