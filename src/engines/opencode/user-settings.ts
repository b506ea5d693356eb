import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { homeOf, userFolder } from '../../system/command.ts';
import { topOf } from '../../system/repository.ts';
import type { EngineContext } from '../engine.ts';
import { foldersDownTo } from '../mcp.ts';
import { jsonIn } from '../settings-file.ts';

/** The user's and the project's settings. Later ones override earlier ones. */
export function openCodeSettings({ cwd, env }: EngineContext): unknown[] {
  const own = join(userFolder(env, 'XDG_CONFIG_HOME', '.config'), 'opencode');
  const project = foldersDownTo(cwd, topOf(cwd));
  const dotFolders = [...project, homeOf(env)].map((folder) => join(folder, '.opencode'));
  const filesIn = (folder: string) => ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name));
  const files = [
    join(own, 'config.json'),
    ...filesIn(own),
    env.OPENCODE_CONFIG ?? '',
    ...[...project, ...dotFolders, ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : [])].flatMap(filesIn),
  ];
  return [...files.map(jsonIn), parse(env.OPENCODE_CONFIG_CONTENT ?? '')];
}
