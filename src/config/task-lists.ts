import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { bestEffort } from '../errors.ts';
import { type Plan, parsePlan } from '../plan/parse.ts';
import { formatOf, listFolderOf } from '../plan/tools/formats.ts';
import { readUserText } from './user-text.ts';

const PLACES = [
  'specs/*/tasks.md',
  'openspec/changes/*/tasks.md',
  '.kiro/specs/**/tasks.md',
  'docs/superpowers/plans/*.md',
];

/** The plans that spec-kit, OpenSpec, Kiro and superpowers have written in a project, unfinished ones first. */
export function findTaskLists(root: string): Plan[] {
  const read = (path: string) => parsePlan(readUserText(join(root, path), path, 'plan') ?? '', path);
  const isFinished = ({ tasks }: Plan) => Number(tasks.every(({ state }) => state === 'done'));
  return globSync(PLACES, { cwd: root })
    .sort()
    .flatMap((path) => bestEffort(() => read(path)) ?? [])
    .filter(({ tasks, list, path }) => tasks.length > 0 && (list || path.startsWith('docs/')))
    .sort((one, other) => isFinished(one) - isFinished(other));
}

/** The specs, designs and principles that go with a tool's list. `null` for any other plan. */
export function documentsOf(root: string, plan: string): string[] | null {
  const folder = listFolderOf(plan);
  const format = folder !== null && formatOf(plan, readUserText(join(root, plan), plan, 'plan') ?? '');
  if (!format) return null;
  const ofFeature = format.folder.test(folder)
    ? [folder]
    : [format.spec, ...format.designs].map((name) => posix.join(folder, name));
  return [...ofFeature, ...format.principles];
}
