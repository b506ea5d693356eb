import { prints, task } from './lib.mjs';

const a = task('Zebra');
const b = task('Far off', '9999-12-31');
const c = task('Apple');
const d = task('Sooner', '2025-03-01');
const e = task('Mango');
prints(['list', '--by-due'], [d, b, a, c, e].map((t) => t.open));
