import { type DataNode, requireTitle } from './data-node.ts';
import type { BacklogItem } from './item.ts';
import { isOver, linkWaits } from './progress.ts';

/** The lists of a tagged `tasks.json`, each under the name of its tag. */
export function tagsIn(file: DataNode): DataNode[] {
  return file.fields().filter((tag) => tag.field('tasks').isList);
}

/** Task Master's tasks. One is built in one call, so its unfinished subtasks become its details. */
export function readTaskMaster(tasks: readonly DataNode[], tag: string): BacklogItem[] {
  const entries = tasks.map((entry) => {
    const id = entry.field('id').line();
    const parts = entry.field('subtasks').list();
    const names = [id, ...parts.map((part) => `${id}.${part.field('id').line()}`)];
    return { entry, names: id ? names : [], item: itemOf(entry, id, tag, parts) };
  });
  linkWaits(entries, 'task');
  return entries.map(({ item }) => item);
}

function itemOf(task: DataNode, id: string, tag: string, parts: readonly DataNode[]): BacklogItem {
  const test = task.field('testStrategy').line();
  const steps = parts.map((part) => {
    const text = ['title', 'description', 'details'].map((key) => part.field(key).line()).filter(Boolean);
    return isOver(part) ? `Step that needs no more work: ${text[0]}` : `Step: ${text.join('. ')}`;
  });
  return {
    origin: id ? { id: `task ${id}`, scope: tag } : null,
    title: requireTitle(task, 'Give each task one.'),
    description: [task.field('description').text(), task.field('details').text()].join('\n'),
    details: [...steps, ...(test ? [`Test it so: ${test}`] : [])],
    isFinished: isOver(task),
    after: [],
  };
}
