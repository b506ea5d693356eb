import { dirname } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import type { Access } from '../../kernel/agent.ts';
import type { Command } from '../../system/command.ts';
import { confinementOf } from '../../workspace/confinement.ts';

/**
 * Holds an engine that has no permissions of its own to reading, or to the folder of its one file. Where there is no
 * sandbox, the command is left as it is.
 */
export async function fenceIn(
  command: Command,
  access: Exclude<Access, { kind: 'project' }>,
  stateFolders: readonly string[],
  setup: Setup,
): Promise<Command> {
  const top = setup.repository?.top ?? setup.root;
  // Git's folder is not opened, and all of it is guarded as its hooks are.
  const layout = { repository: top, gitDirs: [], hooksDir: setup.repository?.gitDir ?? top };
  const { sandbox } = await confinementOf(setup, async () => layout);
  const writable = [...stateFolders, ...(access.kind === 'one-file' ? [dirname(access.path)] : [])];
  return sandbox?.wrap(command, { writable, readOnly: [top] }) ?? command;
}
