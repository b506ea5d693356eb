import { marksRun } from './markers.ts';
import { type ProcessEntry, processTable } from './table.ts';
import { ProcessTree } from './tree.ts';

/** Ends whatever a dead run left running, and says how many processes that was. */
export function endLeftoverProcesses(runId: string): Promise<number> {
  const others = () => withoutSelfAndAncestors(processTable.all());
  return new ProcessTree(others, (variable) => marksRun(runId, variable)).end();
}

/** This process and its ancestors carry the run's id too, if a hook or a shell of that run started them. */
function withoutSelfAndAncestors(entries: ProcessEntry[]): ProcessEntry[] {
  const others = new Map(entries.map((entry) => [entry.pid, entry]));
  for (let entry = others.get(process.pid); entry; entry = others.get(entry.parent)) others.delete(entry.pid);
  return [...others.values()];
}
