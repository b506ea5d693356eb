import type { TaskRef } from '../kernel/events.ts';
import { type Field, isProse } from './fields.ts';
import { type Edits, type Operation, readEdits } from './operations/read.ts';
import type { Box } from './outline.ts';
import type { Plan } from './parse.ts';

/** Changed tasks are given as they are afterwards. A task without an id has an empty one. */
type TaskChanges = Record<'added' | 'changed' | 'removed', TaskRef[]>;

/** What a planning pass did. To move or reformat a task, or to give it its first id, is no change. */
export function diffPlans(
  before: Plan,
  after: Plan,
): TaskChanges & { newChecks: { id: string | null; command: string }[] } {
  const edits = readEdits(before, after);
  const checksOf = (fields: Field[]) => fields.flatMap(({ name, values }) => (name === 'check' ? values : []));
  const newChecks = edits.operations.flatMap((operation) => {
    const { kind, task } = operation;
    if (kind === 'add-task') return checksOf(task.fields).map((command) => ({ id: task.id, command }));
    if (kind !== 'add-field') return [];
    const commands = checksOf([operation.field]).filter((command) => !checksOf(task.fields).includes(command));
    return commands.map((command) => ({ id: editedTask(edits, operation)[0]?.id ?? null, command }));
  });
  return { ...taskChanges(edits, ({ kind }) => kind !== 'reformat'), newChecks };
}

/** How the work to be done differs between two plans, or `null` if only ticks, notes and reasons do. */
export function changedWork(before: Plan, after: Plan): TaskChanges | null {
  const changesWork = (one: Operation) => ('field' in one ? !isProse(one.field.name) : one.kind === 'retitle');
  const { added, changed, removed } = taskChanges(readEdits(before, after), changesWork);
  const named = (tasks: TaskRef[]) => tasks.filter(({ id }) => id !== '');
  const changes = { added: named(added), changed: named(changed), removed: named(removed) };
  return Object.values(changes).some(({ length }) => length > 0) ? changes : null;
}

function taskChanges(edits: Edits, isChange: (operation: Operation) => boolean): TaskChanges {
  const { operations } = edits;
  const refs = (tasks: Box[]) => [...new Set(tasks)].map(({ id, title }) => ({ id: id ?? '', title }));
  return {
    added: refs(operations.flatMap(({ kind, task }) => (kind === 'add-task' ? task : []))),
    changed: refs(operations.filter(isChange).flatMap((operation) => editedTask(edits, operation))),
    removed: refs(operations.flatMap(({ kind, task }) => (kind === 'remove-task' ? task : []))),
  };
}

/** The task that an operation is inside of, if any, as it is afterwards. */
function editedTask({ places }: Edits, { parent }: Operation): Box[] {
  const task = parent && places.get(parent);
  return task?.kind === 'task' ? [task.box] : [];
}
