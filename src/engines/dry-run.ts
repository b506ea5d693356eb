import { copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { namesInFolder, withTempFolder } from '../system/files.ts';
import type { Place } from './engine.ts';

/** Runs `ask` in the place or, for a dry run, in the stand-in that `furnish` makes of it in a temporary folder. */
export async function leavingNoTrace<Answer>(
  place: Place,
  furnish: (folder: string) => Place,
  ask: (place: Place) => Promise<Answer>,
): Promise<Answer> {
  if (!place.isDryRun) return ask(place);
  return withTempFolder((folder) => {
    const standIn = furnish(folder);
    return ask({ ...standIn, env: { ...standIn.env, TMPDIR: folder, npm_config_cache: join(folder, 'npm') } });
  });
}

/**
 * Gives `to` some of the entries of `from`. Copies are for what the engine may rewrite. A login is linked, since a
 * token that was renewed in a copy would be lost.
 */
export function mirror(from: string, to: string, { copy, link }: { copy?: RegExp; link?: RegExp }): void {
  mkdirSync(to, { recursive: true });
  for (const name of namesInFolder(from)) {
    if (!existsSync(join(from, name)) || existsSync(join(to, name))) continue;
    if (copy?.test(name)) copyFileSync(join(from, name), join(to, name));
    else if (link?.test(name)) symlinkSync(join(from, name), join(to, name));
  }
}
