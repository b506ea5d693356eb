import type { Checkpoint, Underway } from '../../kernel/checkpoint.ts';
import { failure } from '../../kernel/ports.ts';
import { PARK_SUBJECT } from '../../plan/trailers.ts';
import { conflictIn } from './conflict.ts';
import type { BuildPorts, Station } from './ports.ts';

export function hasPartialWork({ checkpoint }: Pick<Station, 'checkpoint'>): boolean {
  return Object.keys(checkpoint.data.underway?.work ?? {}).length > 0;
}

/** Clears a station. Its task's record and work wait in `shelf` for whichever station takes the task up. */
export async function shelve(station: Pick<Station, 'checkpoint' | 'workspace'>, shelf: Checkpoint): Promise<void> {
  const { underway } = station.checkpoint.data;
  if (!underway) return;
  const { work: _, ...record } = underway;
  const ref = hasPartialWork(station) ? await station.workspace.discard(`shelved/${record.taskId}`) : null;
  const earlier = shelf.data.shelved.find(({ taskId }) => taskId === record.taskId);
  shelf.data.shelved = [
    ...shelf.data.shelved.filter((one) => one !== earlier),
    { ...record, ref: ref ?? earlier?.ref ?? null },
  ];
  shelf.save();
  station.checkpoint.data.underway = null;
  station.checkpoint.save();
}

/** Clears a station of a parked task, and says in the plan where its work is. `reason` is for a plan that has none yet. */
export async function keepParkedWork(
  id: string,
  station: Station,
  ports: BuildPorts,
  reason?: string,
): Promise<string | null> {
  const ref = await station.workspace.discard(`parked/${id}`);
  if (reason !== undefined) ports.backlog.annotate(id, 'blocked', reason);
  if (ref) ports.backlog.annotate(id, 'note', `Unverified work on this task is kept at \`${ref}\`.`);
  await ports.commitPlan(`${PARK_SUBJECT} ${id}`);
  station.checkpoint.data.underway = null;
  return ref;
}

/** Readies a station for a task: on the branch's tip, with whatever was done on the task before. */
export async function takeUp(station: Station, shelf: Checkpoint, sofar: Underway): Promise<Underway> {
  const { workspace, route } = station;
  const conflicts = await route.catchUp();
  const shelved = shelf.data.shelved.find(({ taskId }) => taskId === sofar.taskId);
  if (!shelved && conflicts.length === 0) return sofar;

  const { ref, ...record } = shelved ?? { ...sofar, ref: null };
  const restored = ref && !hasPartialWork(station) ? await workspace.restore(ref) : [];
  const clashing = [...conflicts, ...(restored ?? [])];
  const lastFailure =
    restored === null
      ? failure(`earlier work on this task could not be put back; read it with: git show ${ref}`)
      : clashing.length > 0
        ? conflictIn(clashing)
        : record.lastFailure;
  const underway = { ...record, lastFailure, work: await workspace.setAside() };
  station.checkpoint.data.underway = underway;
  station.checkpoint.save();
  shelf.data.shelved = shelf.data.shelved.filter((one) => one !== shelved);
  shelf.save();
  return underway;
}
