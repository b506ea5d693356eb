import type { Setup } from '../../config/setup.ts';
import { counted, listed } from '../../formats/wording.ts';
import { note } from '../../kernel/events.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { readSpecTraces } from '../report/trace.ts';
import { citations, type Gap } from './brief.ts';

/** The criteria that no task stands behind, as the plan is now. */
export async function gapsAt(setup: Setup): Promise<Gap[]> {
  const specs = await readSpecTraces(setup, setup.env);
  return specs.flatMap(({ path, criteria }) =>
    criteria.flatMap(({ id, status }) => (status === 'stale' || status === 'unplanned' ? { path, id, status } : [])),
  );
}

export async function listGaps({ setup, journal }: Workspace): Promise<void> {
  const gaps = await gapsAt(setup);
  const wordings = { stale: 'edited since the work landed, with no new task', unplanned: 'with no task' };
  for (const [status, wording] of Object.entries(wordings)) {
    const found = gaps.filter((gap) => gap.status === status);
    const text = `${counted(found.length, 'criterion', 'criteria')} ${wording}: ${listed(citations(found), 20)}`;
    if (found.length > 0) note(journal, text);
  }
}
