import { relative } from 'node:path';

/** A path as users and agents are shown it: from the project's root where it is inside, and otherwise absolute. */
export function shownPath(root: string, path: string): string {
  const fromRoot = relative(root, path);
  return fromRoot.split('/')[0] === '..' ? path : fromRoot || '.';
}
