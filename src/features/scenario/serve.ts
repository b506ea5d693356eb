import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { NOT_FOUND } from '../../system/child.ts';
import { runInteractive } from '../../system/terminal.ts';
import { findProgram } from '../../system/which.ts';
import { type ProductFlags, type ScenarioSession, withProduct } from './with-product.ts';

/** Runs a command while the product is up, and returns its exit code. A command of one word is a line of shell. */
export function serve(session: ScenarioSession, flags: ProductFlags, words: readonly string[]): Promise<number> {
  const { cwd, view } = session;
  const [first = ''] = words;
  const isShellLine = words.length === 1 && !findProgram(first, session.env);
  const [file = '', ...args] = isShellLine ? ['/bin/sh', '-c', first] : words;
  return withProduct(session, flags, async ({ env, scratch }) => {
    const output = resolve(cwd, env.VRALPHY_EXAM_OUTPUT || join(scratch, 'output'));
    mkdirSync(output, { recursive: true });
    if (findProgram(file, env))
      return runInteractive({ file, args, cwd, env: { ...env, VRALPHY_EXAM_OUTPUT: output } });
    view.say('note', `${file} is not a program that can be run.`);
    return NOT_FOUND;
  });
}
