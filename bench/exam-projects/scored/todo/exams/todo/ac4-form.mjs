import { prints, refusesDue, task } from './lib.mjs';

const kept = task('Kept', '2025-03-01');
const values = ['tomorrow', '2025-3-01', '2025-03-1', '25-03-01', '01-03-2025', '2025/03/01', '20250301', '2025-03', '12025-03-01', '2025-03-011', '2025-03-01T00:00:00Z', 'x2025-03-01', ' 2025-03-01', '2025-03-01\n', 'YYYY-MM-DD'];
for (const value of values) refusesDue(value);
prints(['list', '--all'], [kept.open]);
