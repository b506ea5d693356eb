import { isWithin, LAYOUT } from '../../formats/layout.ts';
import { listed } from '../../formats/wording.ts';
import { readStatus } from '../../git/status.ts';
import { warn } from '../../kernel/events.ts';
import { fingerprint } from '../../system/file-contents.ts';
import type { Site } from '../../workspace/site.ts';

/** Each call of the result names the files, other than the plan, that changed since the call before. */
export async function treeAuditor({ git, run, places, userFiles }: Site): Promise<() => Promise<void>> {
  const expected = [places.plan, places.prefix + LAYOUT.draft, ...places.protected];
  const look = async () => {
    const paths = (await readStatus(git)).entries.map(({ path }) => path).filter((path) => !isWithin(path, expected));
    return new Map(paths.map((path) => [path, fingerprint(git.top, path)]));
  };
  let earlier = await look();
  return async () => {
    userFiles.audit();
    const now = await look();
    const changed = [...new Set([...earlier.keys(), ...now.keys()])].filter(
      (path) => earlier.get(path) !== now.get(path),
    );
    earlier = now;
    if (changed.length === 0) return;
    warn(run, `A pass may write only the plan, yet these changed while it ran: ${listed(changed)}.`);
  };
}
