import { type DataNode, requireTitle } from './data-node.ts';
import type { BacklogItem } from './item.ts';

const NAMED_PRIORITIES = ['critical', 'high', 'medium', 'low'];

/** The user stories of a `prd.json`, most urgent first. */
export function readStories(prd: DataNode): BacklogItem[] {
  // Every PRD numbers its stories from US-001, so the branch or name tells one PRD's stories from another's.
  const scope = ['branchName', 'name', 'project'].map((key) => prd.field(key).line()).find(Boolean) ?? '';
  const stories = prd
    .field('userStories')
    .list()
    .map((story) => ({ story, id: story.field('id').line(), rank: rankOf(story), item: itemOf(story, scope) }));
  const byId = new Map<string, BacklogItem>();
  for (const { story, id, item } of stories.filter(({ id }) => id !== '')) {
    if (byId.has(id.toLowerCase())) throw story.error(`${id} is the id of two stories`, 'Give one another id.');
    byId.set(id.toLowerCase(), item);
  }
  for (const { story, item } of stories.filter(({ item }) => !item.isFinished)) {
    const waits = story.field('dependsOn');
    item.after = waits.texts().map((id) => {
      const awaited = byId.get(id.toLowerCase());
      if (awaited) return awaited;
      throw waits.error(`"dependsOn" names ${id}, which is no story of this file`, `Name a story, or remove ${id}.`);
    });
  }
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
    isFinished: story.field('passes').flag(),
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
