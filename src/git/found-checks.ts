import { bestEffort } from '../errors.ts';
import { listAt } from '../formats/json.ts';
import { parseJsonc } from '../formats/jsonc.ts';
import { LAYOUT } from '../formats/layout.ts';
import { bodyOf, TRAILERS, trailersIn } from '../plan/trailers.ts';
import type { Git } from './git.ts';

const LOG = ['log', '--no-color', '--no-notes', '-z'];

/**
 * The checks that tasks on this branch brought with them, as their commits' trailers say. One that the user has listed in
 * the config since is left out, so that taking it off that list removes it.
 */
export async function foundChecks(git: Git, prefix: string): Promise<string[]> {
  const scope = prefix ? [`:(literal)${prefix}`] : [];
  const grep = ['--fixed-strings', `--grep=${TRAILERS.check}:`];
  const messages = (await git.query([...LOG, ...grep, '--format=%H%n%B', 'HEAD', '--', ...scope])) ?? '';
  const found: string[] = [];
  for (const message of messages.split('\0')) {
    const [commit = ''] = message.split('\n', 1);
    for (const run of trailersIn(bodyOf(message), TRAILERS.check))
      if (!(await wasConfiguredSince(git, prefix, commit, run))) found.push(run);
  }
  return found;
}

async function wasConfiguredSince(git: Git, prefix: string, since: string, run: string): Promise<boolean> {
  const quoted = JSON.stringify(run);
  for (const path of [LAYOUT.config, LAYOUT.legacyConfig].map((name) => prefix + name)) {
    const commits = await git.run([...LOG, '--format=%H', `-S${quoted}`, `${since}..HEAD`, '--', `:(literal)${path}`]);
    for (const commit of commits.split('\0').filter(Boolean)) {
      const text = await git.textAt(commit, path);
      const config = bestEffort(() => parseJsonc(text, path).value);
      if (JSON.stringify(listAt(config, 'checks')).includes(quoted)) return true;
    }
  }
  return false;
}
