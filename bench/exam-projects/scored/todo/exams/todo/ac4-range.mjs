import { refusesDue } from './lib.mjs';

for (const date of ['2025-00-10', '2025-13-01', '2025-01-00', '2025-01-32']) refusesDue(date);
