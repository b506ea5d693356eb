// The name `vralphy` on npm is not ours, and a workflow installs vralphy in the job that holds the engine's key.

import { UserError } from '../../errors.ts';
import { bundlePath } from '../../package-files.ts';
import { readIfPresent } from '../../system/files.ts';

const PINNED = [
  /^(?:git\+https:\/\/|github:)[\w./~-]+#[\da-f]{40}$/,
  /^(?:https:\/\/|\.\.?\/)[\w./~+-]+\.(?:tgz|tar\.gz)$/,
  /^@[\w.-]+\/[\w.-]+@\d+\.\d+\.\d+[\w.+-]*$/,
];
export const SOURCE_FORMS =
  'git+https://HOST/PATH#FULL-COMMIT-ID, a .tgz file by its https address or ./path, or @scope/name@1.2.3';

const isPinned = (source: string) => PINNED.some((form) => form.test(source));

/** What a workflow gives to `npm install`: the user's choice, or else where this vralphy came from. `null` if neither. */
export function workflowSource(chosen: string | undefined): string | null {
  if (chosen !== undefined && !isPinned(chosen)) {
    throw new UserError(
      `--ci-source ${chosen} does not name one fixed copy of vralphy, with no login.`,
      `Give ${SOURCE_FORMS}.`,
    );
  }
  const source = chosen ?? readIfPresent(bundlePath('source.txt')) ?? '';
  return isPinned(source) ? source : null;
}
