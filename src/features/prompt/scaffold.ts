import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { join as shellWords } from 'shlex';
import type { Session } from '../../config/session.ts';
import { messageOf, UserError } from '../../errors.ts';
import { shippedTemplate } from '../../run/briefing/prompts.ts';
import { writeWhole } from '../../system/files.ts';

const AGENTS = new Map([
  ['claude', 'claude -p --dangerously-skip-permissions'],
  ['codex', 'codex exec --sandbox danger-full-access'],
  ['opencode', 'opencode run'],
]);

/** Writes a RALPH.md to start from, in the folder `name`. */
export function scaffold({ cwd, flags, view }: Pick<Session, 'cwd' | 'flags' | 'view'>, name = '.'): void {
  const shown = join(name, 'RALPH.md');
  const file = resolve(cwd, shown);
  const agent = AGENTS.get(typeof flags.engine === 'string' ? flags.engine : 'claude');
  if (!agent) throw new UserError('There is no template for that engine.', 'Leave out --engine, and edit "agent".');
  if (existsSync(file)) throw new UserError(`${shown} already exists.`, 'Edit it, or give another name.');
  if (flags.dryRun) return view.say('result', `Would write ${shown}.`);
  try {
    writeWhole(file, shippedTemplate('RALPH.md').replace('AGENT', agent));
  } catch (error) {
    throw new UserError(`${shown} cannot be written: ${messageOf(error)}`, 'Give another name.');
  }
  view.say('result', `Wrote ${shown}. Edit its prompt, then try it with: vralphy run ${shellWords([name])} -n 1`);
}
