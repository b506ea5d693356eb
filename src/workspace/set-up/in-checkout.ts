// A build in place has no worktree that was set up for it. If its checks are red, set-up may be all that they lack.

import { knownInstall } from '../../checks/detect/installs.ts';
import { EXIT, UserError } from '../../errors.ts';
import { LAYOUT } from '../../formats/layout.ts';
import { isDotenv } from '../../git/file-kinds.ts';
import type { Check } from '../../kernel/check.ts';
import { note, warn } from '../../kernel/events.ts';
import type { Failure } from '../../kernel/ports.ts';
import { fingerprint } from '../../system/file-contents.ts';
import { classifyChanges } from '../changes.ts';
import type { Checkout } from '../checkout.ts';
import { hasOwnSetup, keepingLockfiles, runSetUpCommand, setupCommands } from './commands.ts';

const NOT_INSTALLED =
  /Cannot find (?:module|package) '(?![./])|Failed to (?:resolve import|load url) "?(?![./])|No module named|: (?:command )?not found|Command "[^"]+" not found|missing packages|node_modules|venv\/bin\/|missing go\.sum entry|cannot load such file|Could not find gem|vendor\/autoload/;

type Failures = ReadonlyMap<Check, Failure>;

/** Whether these failures in the user's checkout look like ones that set-up would fix. */
export function lacksDependencies({ setup, isVralphys }: Checkout, failures: Failures): boolean {
  const outputs = [...failures.values()].map(({ detail }) => detail.replace(/^\s+at .*/gm, ''));
  return !isVralphys && setupCommands(setup).length > 0 && outputs.some((output) => NOT_INSTALLED.test(output));
}

/** Returns whether it ran anything. A `setup` of the user's own may provide anything, so it runs for any failure. */
export async function setUpCheckout(checkout: Checkout, failures: Failures): Promise<boolean> {
  const { setup, git, userFiles, journal } = checkout;
  const isLacking = lacksDependencies(checkout, failures);
  if (checkout.isVralphys || !(isLacking || hasOwnSetup(setup))) return false;

  const { entries, ignored } = await checkout.readStatus();
  const usersOwn = [...entries.map(({ path }) => path), ...ignored.filter(isDotenv)];
  const before = new Map(usersOwn.map((path) => [path, fingerprint(git.top, path)]));
  const problem = await checkout.inspect(() => keepingLockfiles(git, () => runCommands(checkout)));
  // A set-up often starts by copying a sample over `.env`.
  userFiles.restore(usersOwn.filter((path) => fingerprint(git.top, path) !== before.get(path)));
  userFiles.audit();
  // Otherwise what set-up has made would be taken for an agent's, and hidden from the checks.
  checkout.guardUserFiles(await classifyChanges(checkout));
  if (!problem || setup.signal.aborted) return true;
  if (isLacking)
    throw new UserError(
      `In your checkout, ${problem.summary}`,
      `Fix that, or change "setup" in ${LAYOUT.config}.`,
      EXIT.failed,
    );
  warn(journal, `Going on, although ${problem.summary}`);
  return true;
}

/** A known install runs in the form that leaves the user's other packages alone. Only its download has their credentials. */
async function runCommands(checkout: Checkout): Promise<Failure | null> {
  for (const line of setupCommands(checkout.setup)) {
    note(checkout.journal, `The checks are red, so setting up your checkout: ${line}`);
    const install = knownInstall(line);
    const { fetch, finish } = install?.update.finish ? install.update : { fetch: install?.fetch, finish: undefined };
    const folder = install?.folder;
    const unfetched = fetch ? await runSetUpCommand(checkout, fetch, { folder, withCredentials: true }) : null;
    if (unfetched && install?.toolchain !== 'python') return unfetched;
    const rest = finish ?? (fetch ? null : (install?.command ?? line));
    const problem = rest && (await runSetUpCommand(checkout, rest, { folder }));
    if (problem) return problem;
  }
  return null;
}
