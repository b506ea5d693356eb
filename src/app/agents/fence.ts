import { dirname } from 'node:path';
import { UserError } from '../../errors.ts';
import type { Access } from '../../kernel/agent.ts';
import type { Command } from '../../system/command.ts';
import { openSandbox } from '../../system/sandbox.ts';
import type { Setup } from '../setup.ts';

/**
 * Holds an engine that has no permissions of its own to reading, or to the folder of its one file. Where there is no
 * sandbox, the command is left as it is.
 */
export async function fenceIn(
  command: Command,
  access: Exclude<Access, { kind: 'project' }>,
  stateFolders: readonly string[],
  { root, repository, settings, env }: Setup,
): Promise<Command> {
  if (settings.sandbox === 'off') return command;
  const top = repository?.top ?? root;
  // Git's folder is not opened, and all of it is guarded as its hooks are.
  const layout = { repository: top, gitDirs: [], hooksDir: repository ? repository.gitDir : top };
  const sandbox = await openSandbox({ ...layout, env, writable: settings.sandboxWritable });
  if ('unavailable' in sandbox) {
    if (settings.sandbox === 'auto') return command;
    throw new UserError(`The sandbox is required, but ${sandbox.unavailable}.`, sandbox.fix);
  }
  const writable = [...stateFolders, ...(access.kind === 'one-file' ? [dirname(access.path)] : [])];
  return sandbox.wrap(command, { writable, readOnly: [top] });
}
