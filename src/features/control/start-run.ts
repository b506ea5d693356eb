import { PassThrough } from 'node:stream';
import type { Session } from '../../config/session.ts';
import { EXIT, UserError } from '../../errors.ts';
import { flagFor } from '../../formats/wording.ts';
import { detach } from './detach.ts';

const OUTPUT_CHARS = 20_000;

/** Starts the command in the background, with the server's own flags and these, and returns once its run has begun. */
export async function startRun(
  session: Session,
  [command, argument]: ['plan' | 'build' | 'verify' | 'loops resume', number | string | undefined],
  flags: Record<string, unknown>,
): Promise<{ run: string | null; pid?: number; output: string }> {
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  const words = Object.entries({ ...session.flags, ...Object.fromEntries(given) }).flatMap(wordsFor);
  let said = '';
  // Only the end of the output is kept, since that is where an error would be.
  const stream = new PassThrough({ encoding: 'utf8' }).on(
    'data',
    (text) => (said = (said + text).slice(-OUTPUT_CHARS)),
  );
  // After `--`, the name of a spec can never be read as a flag.
  const args = [...command.split(' '), ...words, ...(argument === undefined ? [] : ['--', String(argument)])];
  const started = await detach(session, args, { stdout: stream, stderr: stream });
  if ('runId' in started) return { run: started.runId, pid: started.pid, output: said.trim() };
  if (started.exitCode === EXIT.ok) return { run: null, output: said.trim() };
  throw new UserError(said.trim(), `No run was started: vralphy ${command} ended with exit code ${started.exitCode}.`);
}

/** A value is joined to its flag with `=`, so that it can never be read as a flag itself. */
function wordsFor([name, value]: [string, unknown]): string[] {
  const flag = flagFor(name);
  if (typeof value === 'boolean') return value ? [flag] : [];
  return [value].flat().map((one) => `${flag}=${String(one)}`);
}
