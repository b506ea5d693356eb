// Every tool has its own keys for "done" and "depends on". Ignoring one would have work built twice or out of order, so
// each reader takes all of them, and a value that is not understood is refused.

import type { DataNode } from './data-node.ts';
import type { BacklogItem } from './item.ts';

const DONE_FLAGS = [
  'done',
  'isDone',
  'completed',
  'complete',
  'isCompleted',
  'finished',
  'passes',
  'passed',
  'closed',
  'checked',
];
const DONE_TIMES = ['completedAt', 'closedAt', 'doneAt', 'finishedAt'];
const STATES = ['status', 'state'];
const WAITS = [
  'dependsOn',
  'dependencies',
  'depends',
  'deps',
  'blockedBy',
  'after',
  'requires',
  'needs',
  'prerequisites',
];

/** Work that was cancelled or put off is as little to be built as work that is done. */
const OVER =
  /^(?:done|complete|completed|closed|finished|resolved|merged|shipped|pass(?:ed|ing|es)|implemented|cancell?ed|deferred|skipped|dropped|wontfix|archived|tombstone)$/;
const OPEN =
  /^(?:|null|open|opened|reopened|pending|todo|new|ready|backlog|planned|notstarted|incomplete|inprogress|doing|active|started|review|inreview|blocked|failed|failing|hooked|pinned)$/;

export function isOver(entry: DataNode): boolean {
  const states = STATES.map((key) => {
    const state = entry.field(key);
    const word = state
      .line()
      .toLowerCase()
      .replace(/[^\p{L}\d]/gu, '');
    if (OVER.test(word) || OPEN.test(word)) return OVER.test(word);
    throw state.error(`"${key}" is "${state.line()}", which may or may not mean finished`, 'Write "done" or "open".');
  });
  const hasState = STATES.some((key) => !entry.field(key).isAbsent);
  const hasEnded = !hasState && DONE_TIMES.some((key) => !/^(?:|null|~)$/.test(entry.field(key).line()));
  return states.includes(true) || hasEnded || DONE_FLAGS.some((key) => entry.field(key).flag());
}

/** What an entry waits for: ids, titles, or records that have an id. */
export function waitsOf(entry: DataNode): DataNode[] {
  return WAITS.flatMap((key) => {
    const waits = entry.field(key);
    return (waits.field('nodes').isAbsent ? waits : waits.field('nodes')).list();
  });
}

/** Sets `after` on each unfinished item. Any of an item's `names` can be waited for. */
export function linkWaits(
  entries: readonly { entry: DataNode; item: BacklogItem; names: string[] }[],
  kind: string,
): void {
  const byName = new Map(entries.flatMap(({ item, names }) => names.map((name) => [name.toLowerCase(), item])));
  for (const { entry, item } of entries.filter(({ item }) => !item.isFinished)) {
    const awaited = waitsOf(entry).flatMap((wait) => {
      const name = (wait.isRecord ? wait.field('id') : wait).line();
      const found = byName.get(name.toLowerCase());
      if (found || (name === '' && !wait.isRecord)) return found ?? [];
      throw wait.error(
        `"${wait.key}" names ${name}, which is no ${kind} of this file`,
        `Name a ${kind}, or remove ${name}.`,
      );
    });
    item.after = [...item.after, ...awaited];
  }
}
