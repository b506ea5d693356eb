import { rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { stateDirOf } from '../../config/project.ts';
import type { Setup } from '../../config/setup.ts';
import { UserError } from '../../errors.ts';
import { jsonWith } from '../../formats/json.ts';
import { readStored, writeWhole } from '../../system/files.ts';
import { BUILT_IN } from './load.ts';
import type { WorkItem } from './work-items.ts';
import type { QueueState } from './workflow/event-queue.ts';

const fromRoot = ({ root, cwd }: Setup, name: string) =>
  name.startsWith(BUILT_IN) ? name : relative(root, resolve(cwd, name));

/** The state of an unfinished run with hats, for `--continue`. */
export interface SavedHats {
  subject: string;
  objective: string;
  /** The event queue. The key is stored, so it keeps this name. */
  board: QueueState;
  items: WorkItem[];
}

export function saveHats(setup: Setup, saved: SavedHats): void {
  writeWhole(fileOf(setup), jsonWith(setup.redact, { ...saved, subject: fromRoot(setup, saved.subject) }));
}

export function forgetHats(setup: Setup): void {
  rmSync(fileOf(setup), { force: true });
}

export function savedHats(setup: Setup, subject: string): SavedHats {
  const saved = readStored<SavedHats>(fileOf(setup), 'Leave out --continue.');
  if (saved?.subject === fromRoot(setup, subject)) return saved;
  if (!saved) throw new UserError('There is no unfinished run with hats here.', 'Leave out --continue.');
  throw new UserError(`The unfinished run here used ${saved.subject}.`, 'Name that, or leave out --continue.');
}

function fileOf(setup: Setup): string {
  return join(stateDirOf(setup, setup.env), 'hats.json');
}
