import { groupBy } from '../../../formats/group-by.ts';
import { type DataNode, requireTitle } from './data-node.ts';
import type { BacklogItem, Origin } from './item.ts';
import { isOver, waitsOf } from './progress.ts';

/** The other kinds of link, such as `related` and `discovered-from`, say nothing of order. */
const WAITING_LINK = /^(?:|blocks|conditional-blocks|waits-for)$/;

export function isBead(entry: DataNode): boolean {
  return !entry.field('issue_type').isAbsent;
}

/** The issues of beads, most urgent first. An issue that has children only stands for them, and is not built itself. */
export function readBeads(issues: readonly DataNode[]): BacklogItem[] {
  const beads = issues.map((entry) => ({
    id: entry.field('id').line(),
    item: itemOf(entry),
    priority: entry.field('priority').number() ?? 2,
    links: waitsOf(entry).map((link) => ({
      id: link.isRecord ? link.field('depends_on_id').line() || link.field('id').line() : link.line(),
      type: link.field('type').line() || link.field('dependency_type').line(),
    })),
  }));
  type Bead = (typeof beads)[number];
  const byId = new Map(beads.map((bead) => [bead.id, bead]));
  const parentOf = ({ links }: Bead) => byId.get(links.find(({ type }) => type === 'parent-child')?.id ?? '');
  const lineages = new Map(
    beads.map((bead) => {
      const lineage = new Set([bead]);
      for (const one of lineage) lineage.add(parentOf(one) ?? one);
      return [bead, [...lineage]];
    }),
  );
  const parents = new Set(beads.map(parentOf));
  const leaves = beads.filter((bead) => !parents.has(bead));
  const leavesUnder = groupBy(
    leaves.flatMap((leaf) => (lineages.get(leaf) ?? []).map(({ id }) => ({ id, leaf }))),
    ({ id }) => id,
  );
  for (const bead of leaves) {
    const lineage = lineages.get(bead) ?? [];
    const awaited = lineage.flatMap(({ links }) => links).filter(({ type }) => WAITING_LINK.test(type));
    bead.item.after = awaited
      .flatMap(({ id }): BacklogItem['after'] => leavesUnder.get(id)?.map(({ leaf }) => leaf.item) ?? [originOf(id)])
      .filter((other) => other !== bead.item);
    bead.item.details.push(...lineage.slice(1).map(({ item }) => `Part of: ${item.title}`));
  }
  return leaves.sort((one, other) => one.priority - other.priority).map(({ item }) => item);
}

function itemOf(issue: DataNode): BacklogItem {
  const id = issue.field('id').line();
  const accepted = issue.field('acceptance_criteria').line();
  return {
    origin: id ? originOf(id) : null,
    title: requireTitle(issue, 'Give each issue one.'),
    description: ['description', 'design', 'notes'].map((key) => issue.field(key).text()).join('\n'),
    details: accepted ? [`Accepted when: ${accepted}`] : [],
    isFinished: isOver(issue),
    after: [],
  };
}

function originOf(id: string): Origin {
  return { id: `bead ${id}`, scope: '' };
}
