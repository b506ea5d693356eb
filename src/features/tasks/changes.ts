import { UserError } from '../../errors.ts';
import { atMost, counted, gist, listed } from '../../formats/wording.ts';
import {
  addField,
  addTask,
  addTasks,
  assignIds,
  highestId,
  type NewTask,
  removeFields,
  removeTask,
  unblock,
} from '../../plan/edit.ts';
import { findTask, spelledOut, taskHandle } from '../../plan/find-task.ts';
import type { IdHistory } from '../../plan/ids.ts';
import type { Plan, Task } from '../../plan/parse.ts';
import { planProblems } from '../../plan/validate.ts';
import type { Origin } from './import/item.ts';
import { type ImportItem, newTasksFor } from './import/new-tasks.ts';

const MOST_TITLES_SHOWN = 20;

/** An edit is plain data, so that it can be sent to a live run. */
export type TaskEdit =
  | { verb: 'add'; task: Omit<NewTask, 'id'> }
  | { verb: 'import'; items: ImportItem[]; earlier: Origin[] }
  | { verb: 'answer'; task: string; text: string }
  | { verb: 'drop'; task: string }
  | { verb: 'settle'; task: string }
  | { verb: 'retry'; task: string; parkedRef: string | null };

export interface PreparedEdit {
  /** The tasks that it is about. */
  taskIds: string[];
  /** Makes the change in a plan whose unfinished tasks have ids. */
  apply: (plan: Plan) => Plan;
  /** What was done, as a sentence for the user. */
  message: string;
}

/** Prepares an edit to the plan that `vralphy tasks` lists, and refuses one that would make it invalid. */
export function prepareEdit(edit: TaskEdit, listedPlan: Plan, ids: IdHistory): PreparedEdit & { edited: Plan } {
  const plan = assignIds(listedPlan, ids.highestUsed);
  // A task with no id is named by its line, which the edit may move, so it is looked up by its new id.
  const taskNamed = (given: string) => {
    const task = findTask(listedPlan, given);
    return plan.tasks.find(({ line }) => line === task.line) ?? task;
  };
  const change =
    edit.verb === 'import'
      ? prepareImport(edit, plan, ids)
      : edit.verb === 'add'
        ? prepareAdd(edit.task, plan, taskNamed, ids)
        : prepareUpdate(edit, plan, taskNamed(edit.task));
  const problemsOf = (of: Plan) => planProblems(of, ids.isLanded).map(({ message }) => message);
  const edited = change.apply(plan);
  const [known, problems] = [problemsOf(plan), problemsOf(edited)];
  if (problems.length <= known.length) return { ...change, edited };
  throw new UserError(
    `That would break the plan: ${problems.find((problem) => !known.includes(problem))}`,
    'Nothing was changed.',
  );
}

function prepareAdd(
  task: Omit<NewTask, 'id'>,
  plan: Plan,
  taskNamed: (given: string) => Task,
  ids: IdHistory,
): PreparedEdit {
  if (task.title.trim() === '')
    throw new UserError('A task needs a title.', 'Give one: vralphy tasks add "Export to CSV"');
  const after = task.after
    ?.flatMap((list) => list.match(/[^\s,]+/g) ?? [])
    .flatMap((given) => (ids.isLanded(spelledOut(given)) ? spelledOut(given) : (taskNamed(given).id ?? [])));
  const id = `T${Math.max(ids.highestUsed, highestId(plan)) + 1}`;
  return { taskIds: [id], apply: (to) => addTask(to, { ...task, id, after }, 'last'), message: `Added ${id}.` };
}

function prepareImport(
  { items, earlier }: Extract<TaskEdit, { verb: 'import' }>,
  plan: Plan,
  ids: IdHistory,
): PreparedEdit {
  const highestUsed = Math.max(ids.highestUsed, highestId(plan));
  const { tasks, present, removed } = newTasksFor(items, plan, { earlier, highestUsed });
  const titles = tasks.map(({ id, title }) => `${id} ${gist(title, 100)}`);
  const message = [
    tasks.length > 0 ? `Added ${counted(tasks.length, 'task')}:` : 'Added nothing.',
    ...atMost(MOST_TITLES_SHOWN, titles).map((line) => `  ${line}`),
    present > 0 && `The plan already has ${counted(present, 'item')}.`,
    removed > 0 &&
      `Left out ${counted(removed, 'item')} imported before and no longer in the plan. To add those too: --again`,
  ];
  const apply = (to: Plan) => addTasks(to, tasks, 'last');
  return { taskIds: tasks.map(({ id }) => id), apply, message: message.filter(Boolean).join('\n') };
}

function prepareSettle(task: Task): PreparedEdit {
  const { id, doubts } = task;
  if (id === null || doubts.length === 0)
    throw new UserError(`${taskHandle(task)} has no doubt to settle.`, 'See which tasks have one: vralphy status');
  const message = [`Settled, and taken out of ${id}:`, ...doubts.map((text) => `  ${gist(text, 300)}`)].join('\n');
  return { taskIds: [id], apply: (to) => removeFields(to, id, 'doubt'), message };
}

function prepareUpdate(edit: Extract<TaskEdit, { task: string }>, plan: Plan, task: Task): PreparedEdit {
  const { id, blocked, question } = task;
  if (edit.verb === 'settle') return prepareSettle(task);
  if (task.state === 'done' || id === null) {
    throw new UserError(`${taskHandle(task)} is done.`, 'To change its work, add a task: vralphy tasks add "title"');
  }
  switch (edit.verb) {
    case 'answer': {
      if (edit.text.trim() === '')
        throw new UserError('The answer is empty.', `Give it in quotes: vralphy tasks answer ${id} "text"`);
      const message = `${id} is open, and its next brief has your answer.`;
      return { taskIds: [id], apply: (to) => addField(unblock(to, id), id, 'answer', edit.text), message };
    }
    case 'drop': {
      const waiting = plan.tasks.filter(({ state, after }) => state !== 'done' && after.includes(id));
      if (waiting.length === 0)
        return { taskIds: [id], apply: (to) => removeTask(to, id), message: `Dropped:\n${task.source}` };
      throw new UserError(
        `${id} cannot go while other tasks wait for it: ${listed(waiting.map(taskHandle))}.`,
        `Drop those first, or take ${id} out of their after: lines.`,
      );
    }
    case 'retry': {
      if (question !== null)
        throw new UserError(`${id} waits for an answer: ${question}`, `Run: vralphy tasks answer ${id} "text"`);
      const note = `An earlier attempt was parked: ${blocked}`;
      const message = `${id} is open, ${edit.parkedRef ? 'and starts from its parked work' : 'with all its attempts ahead of it'}.`;
      return {
        taskIds: [id],
        apply: (to) => (blocked === null ? to : addField(unblock(to, id), id, 'note', note)),
        message,
      };
    }
  }
}
