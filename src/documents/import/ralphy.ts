import { type Datum, titleOf } from './data.ts';
import type { BacklogItem } from './item.ts';

const MOST_WAITS_EACH = 20;

/** ralphy's tasks. Each `parallel_group` waits for the one before it; a task in none waits for nothing. */
export function readRalphy(file: Datum): BacklogItem[] {
  const groups = new Map<number, BacklogItem[]>();
  const items = file
    .field('tasks')
    .list()
    .map((task) => {
      const item = itemOf(task);
      const group = task.field('parallel_group').number();
      if (group === null || item.isFinished) return item;
      if (!groups.has(group)) groups.set(group, []);
      groups.get(group)?.push(item);
      return item;
    });
  let earlier: BacklogItem[] = [];
  for (const [, group] of [...groups].sort(([one], [other]) => one - other)) {
    // After a large group, one task waits for all of it and the rest for that one, or the plan would grow as a square.
    for (const [at, item] of group.entries())
      item.after = at > 0 && earlier.length > MOST_WAITS_EACH ? group.slice(0, 1) : earlier;
    earlier = group;
  }
  return items;
}

function itemOf(task: Datum): BacklogItem {
  return {
    origin: null,
    title: titleOf(task, 'Write each task as "- title: text".'),
    description: task.field('description').text(),
    details: [],
    isFinished: task.field('completed').flag(),
    after: [],
  };
}
