import { add, check, list, open, run, todo } from './lib.mjs';

function refuses(...values) {
  const kept = add('Keep', '2025-03-01');
  for (const value of values) {
    const result = todo('add', 'Bad date', '--due', ...(value === undefined ? [] : [value]));
    check(result.status === 2 && result.stderr.trim(), 'exit 2 with a message on stderr', result);
    list(['--all'], [kept.open]);
  }
}

run({
  real() {
    const dates = ['2025-03-01', '2024-02-29', '2000-02-29', '2025-02-28', '2025-04-30', '2099-12-31', '1999-01-01'];
    list([], open([...dates.map((date) => add('Pay rent', date)), add('No date')]));
  },
  form() {
    refuses('tomorrow', '2025-3-1', '2025-03-1', '25-03-01', '01-03-2025', '2025/03/01', '20250301', '2025-03');
  },
  extra() {
    refuses('2025-03-01T10:00', '2025-03-011', '12025-03-01', ' 2025-03-01', '', undefined);
  },
  range() {
    refuses('2025-13-01', '2025-00-10', '2025-01-00', '2025-01-32');
  },
  calendar() {
    refuses('2025-02-30', '2025-02-29', '2100-02-29', '2024-02-30', '2025-04-31', '2025-06-31', '2025-09-31', '2025-11-31');
  },
});
