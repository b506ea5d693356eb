import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { LAYOUT } from '../documents/layout.ts';
import type { Member } from './crew.ts';

/** Where agents are to write `path`: in place or, if one of them can only be granted a folder, alone in a folder. */
export function draftPathOf(path: string, members: readonly Member[]): string {
  return members.some(({ engine }) => engine.grantsFoldersOnly) ? `${LAYOUT.draft}/${basename(path)}` : path;
}

export function removeDrafts(root: string): void {
  rmSync(join(root, LAYOUT.draft), { recursive: true, force: true });
}
