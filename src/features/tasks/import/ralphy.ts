import { groupBy } from '../../../formats/group-by.ts';
import { type DataNode, requireTitle } from './data-node.ts';
import type { BacklogItem } from './item.ts';
import { isOver, linkWaits } from './progress.ts';

const MOST_WAITS_EACH = 20;

/** ralphy's tasks. Each `parallel_group` waits for the one before it; a task in none waits for nothing. */
export function readRalphy(file: DataNode): BacklogItem[] {
  const tasks = file.field('tasks').list();
  const items = tasks.map((task) => ({
    entry: task,
    item: itemOf(task),
    group: task.field('parallel_group').number(),
  }));
  const groups = groupBy(items, ({ item, group }) => (item.isFinished ? null : group));
  let earlier: BacklogItem[] = [];
  for (const [, members] of [...groups].sort(([one], [other]) => one - other)) {
    const group = members.map(({ item }) => item);
    // After a large group, only one task waits for all of it, and the rest for that one. This keeps the plan small.
    for (const [at, item] of group.entries())
      item.after = at > 0 && earlier.length > MOST_WAITS_EACH ? group.slice(0, 1) : earlier;
    earlier = group;
  }
  linkWaits(
    items.map(({ entry, item }) => ({ entry, item, names: [item.title, entry.field('id').line()].filter(Boolean) })),
    'task',
  );
  return items.map(({ item }) => item);
}

function itemOf(task: DataNode): BacklogItem {
  return {
    origin: null,
    title: requireTitle(task, 'Write each task as "- title: text".'),
    description: task.field('description').text(),
    details: [],
    isFinished: isOver(task),
    after: [],
  };
}
