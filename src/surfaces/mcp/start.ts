import { PassThrough } from 'node:stream';
import type { Session } from '../../config/session.ts';
import { EXIT, UserError } from '../../errors.ts';
import { flagFor } from '../../formats/wording.ts';
import { detach } from '../../run/control/detach.ts';
import { PAGE_CHARS } from './paging.ts';

/** Starts the command in the background, with the server's own flags and these, and returns once its run has begun. */
export async function start(
  session: Session,
  command: 'plan' | 'build',
  count: number | undefined,
  flags: Record<string, unknown>,
): Promise<object> {
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  const words = Object.entries({ ...session.flags, ...Object.fromEntries(given) }).flatMap(wordsFor);
  let said = '';
  // Only its end is kept, which is where a refusal is.
  const stream = new PassThrough({ encoding: 'utf8' }).on('data', (text) => (said = (said + text).slice(-PAGE_CHARS)));
  const args = [command, ...(count === undefined ? [] : [String(count)]), ...words];
  const started = await detach(session, args, { stdout: stream, stderr: stream });
  if ('runId' in started) return { run: started.runId, pid: started.pid, output: said.trim() };
  if (started.exitCode === EXIT.ok) return { run: null, output: said.trim() };
  throw new UserError(said.trim(), `No run was started: vralphy ${command} ended with exit code ${started.exitCode}.`);
}

/** A value shares one word with its flag, so that none can be read as a flag of its own. */
function wordsFor([name, value]: [string, unknown]): string[] {
  const flag = flagFor(name);
  if (typeof value === 'boolean') return value ? [flag] : [];
  return [value].flat().map((one) => `${flag}=${String(one)}`);
}
