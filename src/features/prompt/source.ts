import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { shownPath } from '../../config/project.ts';
import type { CwdAndEnv, Session } from '../../config/session.ts';
import { readStdin, requireUserText } from '../../config/user-text.ts';
import { bestEffort, UserError } from '../../errors.ts';
import { refuseOversize } from '../../formats/limits.ts';
import { plainText } from '../../formats/text.ts';
import { homeOf } from '../../system/command.ts';
import { isRalph } from './ralph/ralph.ts';

const RALPH_FILE = 'RALPH.md';
const INSTALLED = ['.agents/ralphs', '.ralphify/ralphs'];

/** Opens stdin, or gives `null` if it is a terminal. */
export type Stdin = () => NodeJS.ReadableStream | null;

/** Where a run's prompt comes from. `given` is by a flag or on stdin. */
export interface PromptSource {
  kind: 'ralph' | 'file' | 'given';
  /** For messages. */
  shown: string;
  file: string | null;
  /** True for a regular file. A pipe or a terminal cannot be read twice. */
  mayChange?: boolean;
  text: string;
}

export async function findSource(
  session: Pick<Session, 'cwd' | 'env' | 'flags'>,
  { root, target, stdin }: { root: string; target: string | undefined; stdin: Stdin },
): Promise<PromptSource> {
  const { prompt, promptFile, untilGreen } = session.flags;
  if (target === '-' || (target === undefined && promptFile === '-')) return given('stdin', await drain(stdin));
  if (target !== undefined) return fromFile(session.cwd, locate(session, root, target), 'file');
  if (typeof promptFile === 'string') return fromFile(session.cwd, resolve(session.cwd, promptFile), 'given');
  if (typeof prompt === 'string') return given('--prompt', prompt);
  const piped = await drain(stdin);
  if (piped.trim() !== '') return given('stdin', piped);
  const nearby = [session.cwd, root].map((folder) => join(folder, RALPH_FILE)).find(isFile);
  if (nearby) return fromFile(session.cwd, nearby, 'file');
  if (untilGreen) return given('--until-green', "Make the project's checks pass. Fix the cause, and weaken no test.");
  throw new UserError(
    'There is no prompt to run.',
    'Name a RALPH.md or a prompt file, pass --prompt, or start one with: vralphy scaffold my-ralph',
  );
}

export function readPrompt(file: string, shown: string): string {
  return plainText(requireUserText(file, shown, 'Fix the path.'));
}

/** The name of a RALPH.md is that of its folder. */
export function ralphName(file: string): string {
  return basename(dirname(file));
}

function locate({ cwd, env }: CwdAndEnv, root: string, target: string): string {
  const paths = [cwd, root].map((base) => resolve(base, target));
  const installed = [cwd, root, homeOf(env)].flatMap((base) => INSTALLED.map((folder) => join(base, folder, target)));
  const found = [...paths, ...[...paths, ...installed].map((folder) => join(folder, RALPH_FILE))].find(isFile);
  if (found) return found;
  throw new UserError(
    `"${target.slice(0, 80)}" is not a file, a folder with a ${RALPH_FILE}, or a ralph installed in ${INSTALLED[0]}/.`,
    /\s/.test(target)
      ? 'If it is the prompt itself, pass it with --prompt.'
      : `To start one: vralphy scaffold ${target}`,
  );
}

function fromFile(cwd: string, file: string, kind: PromptSource['kind']): PromptSource {
  const shown = shownPath(cwd, file);
  const text = readPrompt(file, shown);
  return {
    kind: isRalph(text, basename(file)) ? 'ralph' : kind,
    shown,
    file,
    text,
    mayChange: statSync(file).isFile(),
  };
}

function given(shown: string, text: string): PromptSource {
  refuseOversize('prompt', shown, text.length);
  return { kind: 'given', shown, file: null, text: plainText(text) };
}

async function drain(stdin: Stdin): Promise<string> {
  const stream = stdin();
  return stream ? readStdin(stream, 'prompt') : '';
}

/** Pipes count, for `<(...)`. */
function isFile(path: string): boolean {
  return bestEffort(() => !statSync(path).isDirectory()) ?? false;
}
