import { loadSetup } from '../../config/setup.ts';
import { readStdin } from '../../config/user-text.ts';
import { UserError } from '../../errors.ts';
import { type BacklogFile, backlogFile, importTasks } from '../../features/tasks/import.ts';
import { say } from '../terminal/say.ts';
import type { Handler } from './define.ts';
import { sessionOf } from './session.ts';

export const importCommand: Handler = async (invoked) => {
  const [name = ''] = invoked.args;
  // Before signals are trapped, so that Ctrl+C ends a wait on the pipe.
  const piped = name === '-' ? await pipedBacklog() : null;
  const setup = loadSetup(sessionOf(invoked));
  say('result', await importTasks(setup, piped ?? backlogFile(setup, name), invoked.flags));
};

async function pipedBacklog(): Promise<BacklogFile> {
  if (process.stdin.isTTY) throw new UserError('Nothing is piped in.', 'Pipe a backlog in, or name its file.');
  return { name: 'stdin', text: await readStdin(process.stdin, 'backlog') };
}
