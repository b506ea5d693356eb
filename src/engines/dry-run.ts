import { copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { namesInFolder, withTempFolder } from '../system/files.ts';
import type { EngineContext } from './engine.ts';

/**
 * Runs `ask`, which queries an engine. Engines write files even to answer a query, so in a dry run it gets the context
 * that `copyInto` sets up in a temporary folder.
 */
export async function withoutWriting<Answer>(
  context: EngineContext,
  copyInto: (folder: string) => EngineContext,
  ask: (context: EngineContext) => Promise<Answer>,
): Promise<Answer> {
  if (!context.isDryRun) return ask(context);
  return withTempFolder((folder) => {
    const copy = copyInto(folder);
    return ask({ ...copy, env: { ...copy.env, TMPDIR: folder, npm_config_cache: join(folder, 'npm') } });
  });
}

/**
 * Copies or links the matching entries of `from` into `to`. What the engine may rewrite is copied. Its login is linked,
 * since a token that was renewed in a copy would be lost.
 */
export function mirror(from: string, to: string, { copy, link }: { copy?: RegExp; link?: RegExp }): void {
  mkdirSync(to, { recursive: true });
  for (const name of namesInFolder(from)) {
    if (!existsSync(join(from, name)) || existsSync(join(to, name))) continue;
    if (copy?.test(name)) copyFileSync(join(from, name), join(to, name));
    else if (link?.test(name)) symlinkSync(join(from, name), join(to, name));
  }
}
