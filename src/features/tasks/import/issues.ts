import { type DataNode, requireTitle } from './data-node.ts';
import type { BacklogItem, Origin } from './item.ts';

const ADDRESS = /^https?:\/\/[^/]+\/([^/]+\/[^/]+)\/issues\/(\d+)/;

/** The output of `gh issue list --json`, oldest first, whichever fields were asked for. */
export function readIssues(list: DataNode): BacklogItem[] {
  const numberOf = ({ origin }: BacklogItem) => Number(origin?.id.replace(/\D/g, '') ?? 0);
  return list
    .list()
    .map(itemOf)
    .sort((one, other) => numberOf(one) - numberOf(other));
}

function itemOf(issue: DataNode): BacklogItem {
  const labels = issue
    .field('labels')
    .list()
    .map((label) => (label.isRecord ? label.field('name') : label).line());
  const blockers = issue.field('blockedBy');
  return {
    origin: originOf(issue),
    title: requireTitle(issue, 'List the issues with: gh issue list --json number,title,body,state,url'),
    description: issue.field('body').text(),
    details: labels.length > 0 ? [`Labels: ${labels.join(', ')}`] : [],
    isFinished: /^closed$/i.test(issue.field('state').line()) || issue.field('closed').flag(),
    after: (blockers.isList ? blockers : blockers.field('nodes')).list().flatMap((one) => originOf(one) ?? []),
  };
}

function originOf(issue: DataNode): Origin | null {
  const [, scope = '', inAddress] = ADDRESS.exec(issue.field('url').line()) ?? [];
  const number = issue.field('number').number() ?? inAddress;
  return number === undefined ? null : { id: `issue #${number}`, scope };
}
