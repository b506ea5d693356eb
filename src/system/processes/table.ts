import type { ProcessTable } from './entry.ts';
import { procTable } from './proc.ts';
import { psTable } from './ps.ts';

/** This machine's processes. On Windows, which has no `/bin/ps`, it is empty. */
export const processTable: ProcessTable = process.platform === 'linux' ? procTable : psTable;
