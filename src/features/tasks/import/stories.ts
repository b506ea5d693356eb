import { type DataNode, requireTitle } from './data-node.ts';
import type { BacklogItem } from './item.ts';
import { isOver, linkWaits } from './progress.ts';

const NAMED_PRIORITIES = ['critical', 'high', 'medium', 'low'];

/** The user stories of a `prd.json`, most urgent first. */
export function readStories(prd: DataNode): BacklogItem[] {
  // Every PRD numbers its stories from US-001, so the branch or name tells one PRD's stories from another's.
  const scope = ['branchName', 'name', 'project'].map((key) => prd.field(key).line()).find(Boolean) ?? '';
  const stories = prd
    .field('userStories')
    .list()
    .map((story) => ({ story, id: story.field('id').line(), rank: rankOf(story), item: itemOf(story, scope) }));
  const seen = new Set<string>();
  for (const { story, id } of stories.filter(({ id }) => id !== '')) {
    if (seen.has(id.toLowerCase())) throw story.error(`${id} is the id of two stories`, 'Give one another id.');
    seen.add(id.toLowerCase());
  }
  linkWaits(
    stories.map(({ story, id, item }) => ({ entry: story, item, names: id ? [id] : [] })),
    'story',
  );
  return stories.sort((one, other) => one.rank - other.rank).map(({ item }) => item);
}

function itemOf(story: DataNode, scope: string): BacklogItem {
  const id = story.field('id').line();
  const criteria = story.field('acceptanceCriteria').texts();
  return {
    origin: id ? { id: `story ${id}`, scope } : null,
    title: requireTitle(story, 'Give each story one.'),
    description: [story.field('description').text(), story.field('notes').text()].join('\n'),
    details: criteria.map((criterion) => `Accepted when: ${criterion}`),
    isFinished: isOver(story),
    after: [],
  };
}

/** Lower goes first. Agents that write these files also use `P1` and words. */
function rankOf(story: DataNode): number {
  const priority = story.field('priority');
  const text = priority.line().toLowerCase();
  if (NAMED_PRIORITIES.includes(text)) return NAMED_PRIORITIES.indexOf(text);
  return /^p\d+$/.test(text) ? Number(text.slice(1)) : (priority.number() ?? Number.MAX_SAFE_INTEGER);
}
