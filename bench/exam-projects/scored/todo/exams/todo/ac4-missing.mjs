import { refusesDue } from './lib.mjs';

refusesDue('');
refusesDue();
