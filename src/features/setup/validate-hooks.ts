import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Setup } from '../../config/setup.ts';
import { gist } from '../../formats/wording.ts';
import type { Hook } from '../../kernel/hook.ts';
import { capture } from '../../system/capture.ts';
import { findProgram } from '../../system/which.ts';

/** The first program of a command, and the word after it, where the shell would take both as they are written. */
const OPENING = /^(?:(?!PATH=)\w+=[\w./:-]*\s+)*([\w./@+-]+)(?=[\s;|&]|$)(?: +(\w[\w./-]*|\.[\w./-]+)(?=[\s;|&]|$))?/;
const INTERPRETER = /^(?:(?:ba|z)?sh|node|python3?|ruby|perl)$/;

/** Each hook with what would keep it from starting. None is run. */
export function validateHooks(setup: Setup): Promise<(Hook & { problem: string | null })[]> {
  return Promise.all(setup.settings.hooks.map(async (hook) => ({ ...hook, problem: await problemOf(hook, setup) })));
}

async function problemOf({ run }: Hook, { root, env }: Setup): Promise<string | null> {
  const shell = (...args: string[]) => capture({ file: '/bin/sh', args, cwd: root, env });
  const syntax = await shell('-n', '-c', run);
  if (syntax.exitCode !== 0) return gist(syntax.stderr, 200);
  const [, program, script] = OPENING.exec(run) ?? [];
  if (!program) return null;
  if (program.includes('/')) {
    const path = resolve(root, program);
    if (findProgram(path, env)) return null;
    return existsSync(path) ? `${program} is not executable. Run: chmod +x ${program}` : `${program} does not exist`;
  }
  if ((await shell('-c', 'command -v "$1"', 'sh', program)).exitCode !== 0) return `${program} is not on the PATH`;
  const isAbsent = INTERPRETER.test(program) && script?.includes('.') && !existsSync(resolve(root, script));
  return isAbsent ? `${script} does not exist` : null;
}
