import { prints, task } from './lib.mjs';

prints(['list', '--by-due'], []);
const dates = ['2025-03-10', '2026-01-01', '2025-03-02', '2024-12-31', '2025-11-01', '1969-07-20'];
const lines = dates.map((date) => task('Task', date).open);
prints(['list', '--by-due'], [5, 3, 2, 0, 4, 1].map((i) => lines[i]));
prints(['list'], lines);
