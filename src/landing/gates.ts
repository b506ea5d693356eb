// What every change must pass before the project's checks are run on it.

import type { Setup } from '../config/setup.ts';
import { listed } from '../formats/wording.ts';
import type { Git } from '../git/git.ts';
import { DISPLACED, hasConflictMarkers } from '../git/patches.ts';
import type { ChangedFile } from '../kernel/check.ts';
import { type Failure, failure } from '../kernel/ports.ts';
import type { Gate } from './landing.ts';
import { leakedSecrets } from './secret-scan.ts';

/** Conflict markers and secrets stop a change, whether or not the checks would notice them. */
export function contentGate({ git, setup }: { git: Git; setup: Setup }): Gate {
  return async ({ files }) => unresolvedConflict(setup.root, files) ?? leakedSecrets(git, setup, files);
}

function unresolvedConflict(root: string, files: readonly ChangedFile[]): Failure | null {
  const displaced = files.flatMap(({ path, status }) => (status === 'added' && DISPLACED.test(path) ? path : []));
  if (displaced.length > 0) return failure(`a conflict left ${listed(displaced)}: move or remove that`, '', 'conflict');
  const marked = files.map(({ path }) => path).filter((path) => hasConflictMarkers(root, path));
  return marked.length > 0 ? failure(`conflict markers are still in ${listed(marked)}`, '', 'conflict') : null;
}
