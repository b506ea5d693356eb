export { type Captured, capture } from './capture.ts';
export { lendTerminal } from './lend-terminal.ts';
export { type Exit, type Supervision, supervise } from './supervise.ts';
