import { LAYOUT } from '../formats/layout.ts';
import { bodyOf, TRAILERS, trailersIn } from '../plan/trailers.ts';
import type { Git } from './git.ts';

/**
 * The checks that tasks on this branch brought with them, as their commits' trailers say. One that the user has listed in
 * the config since is left out, so that taking it off that list removes it.
 */
export async function foundChecks(git: Git, prefix: string): Promise<string[]> {
  const log = ['log', '--no-color', '--no-notes', '-z'];
  const scope = prefix ? [`:(literal)${prefix}`] : [];
  const grep = ['--fixed-strings', `--grep=${TRAILERS.check}:`];
  const messages = (await git.query([...log, ...grep, '--format=%H%n%B', 'HEAD', '--', ...scope])) ?? '';
  const configs = [LAYOUT.config, LAYOUT.legacyConfig].map((path) => `:(literal)${prefix}${path}`);
  const found: string[] = [];
  for (const message of messages.split('\0')) {
    const [commit] = message.split('\n', 1);
    for (const run of trailersIn(bodyOf(message), TRAILERS.check)) {
      const listing = [...log, '-1', '--format=%H', `-S${JSON.stringify(run)}`, `${commit}..HEAD`, '--', ...configs];
      if (!(await git.query(listing))) found.push(run);
    }
  }
  return found;
}
