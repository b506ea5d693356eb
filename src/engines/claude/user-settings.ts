import { join } from 'node:path';
import { type Environment, userFolder } from '../../system/command.ts';
import { topOf } from '../../system/repository.ts';
import type { EngineContext } from '../engine.ts';
import { jsonIn } from '../settings-file.ts';

export const MANAGED_FOLDERS = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'];

export function claudeHome(env: Environment): string {
  return userFolder(env, 'CLAUDE_CONFIG_DIR', '.claude');
}

/** The user's, the project's and the organisation's settings. Later ones override earlier ones. */
export function claudeSettings({ cwd, env }: EngineContext): unknown[] {
  return [
    join(claudeHome(env), 'settings.json'),
    ...[...new Set([topOf(cwd), cwd])].flatMap((folder) =>
      ['', '.local'].map((kind) => join(folder, `.claude/settings${kind}.json`)),
    ),
    ...MANAGED_FOLDERS.map((folder) => join(folder, 'managed-settings.json')),
  ].map(jsonIn);
}
