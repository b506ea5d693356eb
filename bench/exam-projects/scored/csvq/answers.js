import assert from 'node:assert/strict';

export const kind = 'cli';
export const command = ['python3', 'csvq.py'];

const [, file] = command;

export const faults = {
  AC2: {
    what: "Columns come out in the file's order, not the order given.",
    fix: { file, from: '[name for name in header if name in args.columns]', to: 'args.columns' },
  },
  AC4: {
    what: 'A column with a negative number is sorted as text.',
    fix: { file, from: 'compile(r"', to: 'compile(r"[-+]?' },
  },
  AC5: {
    what: 'The limit is applied before the sort.',
    fix: {
      file,
      from: '    rows = rows[: args.limit]\n    if args.sort:\n        rows = sort_rows(rows, args.sort, all(NUMBER.fullmatch(row[args.sort]) for row in table))\n',
      to: '    if args.sort:\n        rows = sort_rows(rows, args.sort, all(NUMBER.fullmatch(row[args.sort]) for row in table))\n    rows = rows[: args.limit]\n',
    },
  },
  AC6: {
    what: 'An unknown column in --where matches nothing, and exits 0.',
    fix: { file, from: 'named = ', to: 'named = [column for column, _ in args.where] + ' },
  },
};

export const probes = {
  AC1({ run, write }) {
    const table = 'a,b\n"x, y","say ""hé"""\n"two\nlines",\n007, z \n';
    write('in.csv', table);
    assert.equal(run(['in.csv']).stdout, table);
  },
  AC2: ({ run }) => assert.equal(run(['-', '--columns', 'c,a'], 'a,b,c\n1,2,3\n').stdout, 'c,a\n3,1\n'),
  AC3({ run }) {
    const { lines } = run(['-', '--where', 'a=x=1', '--where', 'b='], 'a,b\nx=1,\nx=1,2\nX=1,\nx=10,\n');
    assert.deepEqual(lines, ['a,b', 'x=1,']);
  },
  AC4: ({ run }) => assert.deepEqual(run(['-', '--sort', 'n'], 'n\n10\n-3\n4.50\n').lines, ['n', '-3', '4.50', '10']),
  AC5({ run }) {
    assert.deepEqual(run(['-', '--limit', '0'], 'n\n3\n').lines, ['n']);
    assert.deepEqual(run(['-', '--sort', 'n', '--limit', '1'], 'n\n3\n1\n').lines, ['n', '1']);
  },
  AC6({ run }) {
    for (const option of ['--columns=zz', '--sort=zz', '--where=zz=1']) {
      const { status, stdout, stderr } = run(['-', option], 'n\n1\n');
      assert.deepEqual([status, stdout, stderr.includes('zz')], [2, '', true]);
    }
  },
  AC7({ run }) {
    assert.equal(run(['-'], 'n\r\n1\r\n').stdout, 'n\n1\n');
    const { status, stderr } = run(['gone.csv']);
    assert.deepEqual([status, stderr], [1, 'csvq: gone.csv: No such file or directory\n']);
  },
};
