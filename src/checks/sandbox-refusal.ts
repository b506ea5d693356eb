// Reads from a failed check's output whether the sandbox is in its way. An agent's code never runs outside the sandbox, so
// that cannot be found out by trying.

import { accessSync, constants, existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { bestEffort } from '../errors.ts';
import { LAYOUT } from '../formats/layout.ts';
import { type Environment, homeOf } from '../system/command.ts';
import { statOf } from '../system/file-contents.ts';
import { hiddenPaths, withoutTokens } from '../system/sandbox/credentials.ts';
import { contains, realPath } from '../system/sandbox/rules.ts';
import type { CheckRun } from './run-check.ts';

/** What keeps a check from passing, whatever an agent does to the work. */
export interface Obstacle {
  /** It names the cause and the way out. */
  text: string;
  /** Otherwise the output only mentions it, and the check may have failed for another reason. */
  isCertain: boolean;
}

const REFUSED =
  process.platform === 'darwin' ? /\bEPERM\b|operation not permitted/i : /\bEROFS\b|read-only file system/i;
const QUOTED_PATH = /['"‘`](\/[^'"’`\n]+)['"’`]/g;
const BARE_PATH = /(?<![\w./:'"‘`-])(\/[^\s:'"’`,()]+)/g;
const MAKES_FOLDER = /mkdir|(?:create|make) (?:the )?(?:\w+ )?director/i;
const OTHER_FAILURE = /AssertionError|ERR_ASSERTION|\bExpected\b|\berror TS\d/;

export function sandboxRefusalIn(
  { excerpt, summary }: Pick<CheckRun, 'excerpt' | 'summary'>,
  { root, env, allowed }: { root: string; env: Environment; allowed: readonly string[] },
): Obstacle | null {
  for (const line of excerpt.split('\n').filter((one) => REFUSED.test(one) && !/\bwarn/i.test(one))) {
    // The first path of a line is often the program that complains.
    const path = pathsIn(line).findLast((one) => !contains(root, one) && isWritableOutside(one));
    if (!path) continue;
    const isFolder = MAKES_FOLDER.test(line) || statOf(path)?.isDirectory() || dirname(path) === homeOf(env);
    return {
      text: `the sandbox does not let a check write ${path}. To allow that, add "${isFolder ? path : dirname(path)}" to "sandboxWritable" in ${LAYOUT.config}`,
      isCertain: REFUSED.test(summary) || !OTHER_FAILURE.test(excerpt),
    };
  }
  const credential = hiddenCredentialIn(excerpt, root, env, allowed);
  if (!credential) return null;
  return {
    text: `the sandbox hides ${credential} from checks. To allow it, add "${credential}" to "sandboxAllow" in ${LAYOUT.config}`,
    isCertain: false,
  };
}

function hiddenCredentialIn(output: string, root: string, env: Environment, names: readonly string[]) {
  const kept = withoutTokens({ file: '', args: [], cwd: root, env }, root, { names });
  const words = new Set(output.match(/\w+/g));
  const variable = Object.keys(env).find((name) => env[name] && !kept[name] && words.has(name));
  if (variable) return variable;
  const paths = pathsIn(output.replaceAll('~/', `${homeOf(env)}/`)).filter((path) => existsSync(path));
  const hidden = paths.length > 0 ? hiddenPaths(env, root, [], { names }) : [];
  return paths.find((path) => hidden.some((one) => contains(one.path, realPath(path))));
}

function pathsIn(text: string): string[] {
  return [...text.matchAll(BARE_PATH), ...text.matchAll(QUOTED_PATH)].map(([, path = '']) => path);
}

/** A path that the user could not write either is a bug of the work's. */
function isWritableOutside(path: string): boolean {
  if (!existsSync(path)) return isWritableOutside(dirname(path));
  return bestEffort(() => accessSync(path, constants.W_OK) ?? true) === true;
}
