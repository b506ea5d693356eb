import assert from 'node:assert/strict';

export const kind = 'cli';
export const command = ['node', 'wordfreq.js'];

const [, file] = command;

export const faults = {
  AC3: {
    what: 'Only the letters of Western European languages make words.',
    fix: { file, from: "[a-zà-öø-ÿ]+(?:'[a-zà-öø-ÿ]+)*", to: "[\\p{L}\\p{M}]+(?:'[\\p{L}\\p{M}]+)*" },
  },
  AC6: {
    what: 'The list is cut before the ignored words are left out.',
    fix: {
      file,
      from: '.slice(0, Number(values.top ?? Infinity))\n  .filter(([word]) => !ignored.has(word))',
      to: '.filter(([word]) => !ignored.has(word))\n  .slice(0, Number(values.top ?? Infinity))',
    },
  },
};

export const probes = {
  AC1: ({ run }) =>
    assert.deepEqual(run([], `Constructor constructor ${'B '.repeat(10)}`).lines, ['10 b', '2 constructor']),
  AC2: ({ run }) => assert.deepEqual(run([], 'Zoo été ant').lines, ['1 ant', '1 été', '1 zoo']),
  AC3: ({ run }) => assert.deepEqual(run([], "'don't'2мир_мир").lines, ['2 мир', "1 don't"]),
  AC4({ run, write }) {
    write('a', 'one two');
    write('b', 'two');
    assert.deepEqual([run(['a', 'b']).lines, run([], '').lines], [['2 two', '1 one'], []]);
  },
  AC5: ({ run }) => assert.deepEqual(run(['--ignore', 'The,a'], 'the A and').lines, ['1 and']),
  AC6: ({ run }) => assert.deepEqual(run(['--top', '1', '--ignore', 'a'], 'a a b c').lines, ['1 b']),
  AC7({ run, write }) {
    write('a', 'one');
    const { status, stdout, stderr } = run(['a', 'gone']);
    assert.deepEqual([status, stdout, stderr.includes('gone')], [1, '', true]);
  },
};
