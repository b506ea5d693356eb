import type { Environment } from '../command.ts';
import { processTable } from './table.ts';

/** The environments that this process, its parent and so on were started with, as far as they can be read. */
export function ancestralEnvironments(): Environment[] {
  const environments = new Map<number, Environment>();
  for (let entry = processTable.find(process.pid); entry && !environments.has(entry.pid); ) {
    const pairs = (entry.environment() ?? []).map((variable) => variable.split(/=(.*)/s, 2));
    environments.set(entry.pid, Object.fromEntries(pairs));
    entry = entry.parent > 1 ? processTable.find(entry.parent) : undefined;
  }
  return [...environments.values()];
}
