import { isAbsolute, relative, sep } from 'node:path';

/** A path as users and agents are shown it: from the project's root where it is inside, and otherwise absolute. */
export function shownPath(root: string, path: string): string {
  const steps = relative(root, path).split(sep);
  return steps[0] === '..' || isAbsolute(steps.join(sep)) ? path : steps.join('/') || '.';
}
