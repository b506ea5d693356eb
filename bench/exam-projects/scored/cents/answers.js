import assert from 'node:assert/strict';

export const kind = 'library';
export const entry = 'src/index.js';

export const faults = {
  AC1: {
    what: 'One decimal is read as cents, so 12.5 becomes 1205.',
    fix: { file: entry, from: 'Number(fraction)', to: "Number(fraction.padEnd(2, '0'))" },
  },
  AC4: {
    what: 'The whole remainder goes to the first share.',
    fix: {
      file: entry,
      from: 'shares[0] += cents % ways;',
      to: 'for (let at = 0; at < cents % ways; at++) shares[at]++;',
    },
  },
  AC5: {
    what: 'A negative half is rounded towards zero.',
    fix: {
      file: entry,
      from: 'Math.round((cents * percent) / 100)',
      to: 'Math.sign(cents * percent) * Math.round(Math.abs(cents * percent) / 100)',
    },
  },
};

export const probes = {
  AC1: ({ lib }) =>
    assert.deepEqual(['12.5', '0.29', '-1,000,000.01', '1000'].map(lib.parse), [1250, 29, -100000001, 100000]),
  AC2({ lib }) {
    for (const text of ['', '-', '1e3', '12abc', '1.234', '1,23', ',100', '$5', '--1', '1\n', null, 5])
      assert.throws(() => lib.parse(text), TypeError);
  },
  AC3: ({ lib }) =>
    assert.deepEqual([0, 7, -123456789, 100000].map(lib.format), ['$0.00', '$0.07', '-$1,234,567.89', '$1,000.00']),
  AC4: ({ lib }) =>
    assert.deepEqual(
      [lib.split(101, 3), lib.split(2, 4)],
      [
        [34, 34, 33],
        [1, 1, 0, 0],
      ],
    ),
  AC5: ({ lib }) =>
    assert.deepEqual(
      [5, -5, 0].map((cents) => lib.percentOf(cents, 50)),
      [3, -3, 0],
    ),
  AC6({ lib }) {
    assert.deepEqual([[], [5, -7]].map(lib.sum), [0, -2]);
    for (const bad of [[0.5, 0.5], ['1'], [NaN], [1, null]]) assert.throws(() => lib.sum(bad), RangeError);
  },
};
