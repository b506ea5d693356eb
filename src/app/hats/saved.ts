import { rmSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { WorkItem } from '../../documents/hats/work-items.ts';
import { jsonWith } from '../../documents/json.ts';
import { UserError } from '../../errors.ts';
import { readStored, writeWhole } from '../../system/files.ts';
import type { BoardState } from '../../workflows/hats/board.ts';
import { stateDirOf } from '../project.ts';
import type { Setup } from '../setup.ts';
import { BUILT_IN } from './load.ts';

const fromRoot = ({ root, cwd }: Setup, name: string) =>
  name.startsWith(BUILT_IN) ? name : relative(root, resolve(cwd, name));

/** Where a run with hats had got to, for `--continue`. */
export interface SavedHats {
  subject: string;
  objective: string;
  board: BoardState;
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
