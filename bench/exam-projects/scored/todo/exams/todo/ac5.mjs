import { add, list, ok, open, run } from './lib.mjs';

run({
  dates() {
    list(['--by-due'], []);
    const [a, b, c, d] = ['2025-10-02', '2026-01-01', '2025-02-10', '2025-02-09'].map((date) => add('Pay', date));
    list(['--by-due'], open([d, c, a, b]));
    list([], open([a, b, c, d]));
  },
  undated() {
    const [a, b, c, d, e] = [add('Zoo'), add('Far', '9999-12-31'), add('Mail'), add('Near', '2025-03-01'), add('Art')];
    list(['--by-due'], open([d, b, a, c, e]));
  },
  ties() {
    const late = [];
    const early = [];
    for (const text of ['Zoo', 'Mail', 'Art', 'Run', 'Bank', 'Cook']) {
      late.push(add(text, '2025-03-02'));
      early.push(add(text, '2025-03-01'));
    }
    list(['--by-due'], open([...early, ...late]));
  },
  finished() {
    const [a, b, c] = ['2025-03-03', '2025-03-02', '2025-03-01'].map((date) => add('Pay', date));
    ok('done', b.id);
    list(['--by-due'], [c.open, a.open]);
    list(['--all', '--by-due'], [c.open, b.done, a.open]);
    list(['--by-due', '--all'], [c.open, b.done, a.open]);
  },
});
