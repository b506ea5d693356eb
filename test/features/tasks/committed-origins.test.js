import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { projectAt } from '../../../src/config/project.ts';
import { committedOrigins } from '../../../src/features/tasks/import.ts';
import { Git } from '../../../src/git/git.ts';
import { PLAN, project } from '../../support/project.js';

const planWith = (...ids) => `# Plan\n${ids.map((id) => `- [ ] Task\n  - Imported: ${id}\n`).join('')}`;

function history() {
  const p = project({ plan: planWith() });
  const git = new Git(projectAt(p.root).repository, p.env);
  function land(plan) {
    p.write({ [PLAN]: plan });
    p.git('commit', '--quiet', '--all', '-m', 'Work\n\nVralphy-Task: T1');
  }
  const known = async () => [...new Set((await committedOrigins(git, PLAN)).map(({ id }) => id))].sort().join(' ');
  return { p, land, known };
}

test('an item is known whoever committed its coming and its going', async () => {
  const { p, land, known } = history();
  expect(await known()).toBe('');
  land(planWith('a', 'b', 'c'));
  land(planWith('b', 'c'));
  p.commit({ [PLAN]: planWith('c', 'd') });
  land(planWith('c', 'longer'));
  expect(await known()).toBe('a b c d longer');
});

test('the versions between ticks and notes are not read', async () => {
  const { p, land, known } = history();
  p.commit({ [PLAN]: planWith('a') });
  p.commit({ [PLAN]: planWith('b') });
  land(`${planWith('b')}${Array.from({ length: 2000 }, (_, at) => `  - Note ${at}\n`).join('')}`);
  const [, folder, name] = /(..)(.+)/.exec(p.git('rev-parse', `HEAD:${PLAN}`));
  land(p.read(PLAN).replace('[ ]', '[x]'));
  // Its size can still be told, and its text cannot.
  const object = p.path(`.git/objects/${folder}/${name}`);
  const start = readFileSync(object).subarray(0, 500);
  rmSync(object);
  writeFileSync(object, start);
  expect(await known()).toBe('a b');
});
