import { refusesDue } from './lib.mjs';

const dates = ['2025-02-30', '2024-02-30', '2025-02-29', '2100-02-29', '2025-04-31', '2025-06-31', '2025-09-31', '2025-11-31'];
for (const date of dates) refusesDue(date);
