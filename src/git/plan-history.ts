import { PARK_SUBJECT, TRAILERS } from '../plan/trailers.ts';
import { type Git, PLAIN_PATCH } from './git.ts';

const PATCHES = [...PLAIN_PATCH, '--text', '--format=', '--unified=0', '-m'];

/** The plan in HEAD, and the patches of earlier commits that added or removed a line which holds `label`. */
export async function planTextsWith(git: Git, plan: string, label: string): Promise<string[]> {
  const commits = await commitsToSearch(git, plan);
  if (commits.length === 0) return [];
  const search = ['log', ...PATCHES, `-G${label}`, '--no-walk', '--stdin', '--', `:(literal)${plan}`];
  return Promise.all([git.textAt('HEAD', plan), git.run(search, `${commits.join('\n')}\n`)]);
}

/**
 * Most of a plan's history is ticks and notes, and to search a commit is to read the whole plan twice. So a commit that
 * lands or parks a task is searched only if it made the plan shorter, which git can tell without reading it.
 */
async function commitsToSearch(git: Git, plan: string): Promise<string[]> {
  const changing = async (...filters: string[]) =>
    (await git.query(['rev-list', ...filters, 'HEAD', '--', `:(literal)${plan}`]))?.match(/\w+/g) ?? [];
  const [all, ours] = await Promise.all([changing(), changing(`--grep=^${TRAILERS.task}:`, `--grep=^${PARK_SUBJECT}`)]);
  const versions = ours.map((commit) => `${commit}~:${plan}\n${commit}:${plan}\n`).join('');
  const sizes = (await git.run(['cat-file', '--batch-check=%(objectsize)'], versions)).split('\n');
  const routine = new Set(ours.filter((_, at) => Number(sizes[2 * at]) <= Number(sizes[2 * at + 1])));
  return all.filter((commit) => !routine.has(commit));
}
