import { type DataNode, requireTitle } from './data-node.ts';
import type { BacklogItem, Origin } from './item.ts';
import { isOver, waitsOf } from './progress.ts';
import { readTaskMaster } from './task-master.ts';

const ADDRESS = /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/issues\/(\d+)/;

/** The output of `gh issue list --json`, oldest first, whichever fields were asked for. */
export function readIssues(list: DataNode): BacklogItem[] {
  const numberOf = ({ origin }: BacklogItem) => Number(origin?.id.replace(/\D/g, '') ?? 0);
  const entries = list.list();
  // Entries with an id and no number are no issues of GitHub's, but a plain list of tasks.
  if (
    entries.some((entry) => !entry.field('id').isAbsent) &&
    entries.every((entry) => !originOf(entry) && !entry.field('id').line().startsWith('I_'))
  )
    return readTaskMaster(entries, '');
  return entries.map(itemOf).sort((one, other) => numberOf(one) - numberOf(other));
}

function itemOf(issue: DataNode): BacklogItem {
  const labels = issue
    .field('labels')
    .list()
    .map((label) => (label.isRecord ? label.field('name') : label).line());
  return {
    origin: originOf(issue),
    title: requireTitle(issue, 'List the issues with: gh issue list --json number,title,body,state,url'),
    description: issue.field('body').text(),
    details: labels.length > 0 ? [`Labels: ${labels.join(', ')}`] : [],
    isFinished: isOver(issue),
    after: waitsOf(issue).flatMap((wait) => (wait.isRecord ? (originOf(wait) ?? []) : issueNumbered(wait))),
  };
}

function issueNumbered(wait: DataNode): Origin {
  const number = /^#?(\d+)$/.exec(wait.line())?.[1];
  if (number) return { id: `issue #${number}`, scope: '' };
  throw wait.error(`"${wait.key}" names ${wait.line()}, which is no issue's number`, 'Write a number, or remove it.');
}

function originOf(issue: DataNode): Origin | null {
  const [, scope = '', inAddress] = ADDRESS.exec(issue.field('url').line()) ?? [];
  const number = issue.field('number').number() ?? inAddress;
  return number === undefined ? null : { id: `issue #${number}`, scope };
}
