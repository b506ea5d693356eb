import { ok, prints, task } from './lib.mjs';

const undated = ['Zebra', 'Apple', 'Mango'].map((text) => task(text));
prints(['list', '--by-due'], undated.map((t) => t.open));
for (const t of undated) ok('rm', t.id);

const early = [];
const late = [];
for (const text of ['Zebra', 'Apple', 'Mango', 'Pear', 'Fig', 'Lime']) {
  late.push(task(text, '2025-03-02').open);
  early.push(task(text, '2025-03-01').open);
}
prints(['list', '--by-due'], [...early, ...late]);
