import type { ProcessEntry } from './processes/entry.ts';
import { Family } from './processes/family.ts';
import { marksRun } from './processes/markers.ts';
import { processTable } from './processes/table.ts';

/** Ends whatever a dead run left running, and says how many processes that was. */
export function endSurvivors(runId: string): Promise<number> {
  const others = () => withoutOwnLine(processTable.all());
  return new Family(others, (variable) => marksRun(runId, variable)).end();
}

/** Leaves out this process and its ancestors, which carry the run's id if that run's hook or shell started them. */
function withoutOwnLine(entries: ProcessEntry[]): ProcessEntry[] {
  const others = new Map(entries.map((entry) => [entry.pid, entry]));
  for (let entry = others.get(process.pid); entry; entry = others.get(entry.parent)) others.delete(entry.pid);
  return [...others.values()];
}
