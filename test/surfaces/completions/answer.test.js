import { expect, test } from 'vitest';
import { ENGINES } from '../../../src/engines/registry.ts';
import { createProgram } from '../../../src/surfaces/cli/program.ts';
import { answerTo } from '../../../src/surfaces/completions/answer.ts';
import { scratch, writeFiles } from '../../support/scratch.js';

const program = createProgram();

function answer(line) {
  const cwd = scratch();
  writeFiles(cwd, {
    'IMPLEMENTATION_PLAN.md': '- [ ] T1 A\tb\n- [x] T2 Done\n- [ ] T3 Parked\n  - blocked: stuck\n- [ ] No id\n',
    'specs/auth.md': '',
    'specs/api/v2.md': '',
  });
  const [kind, ...lines] = answerTo(line, program, { cwd, env: { HOME: cwd } })
    .slice(0, -1)
    .split('\n');
  return { kind, lines, words: lines.map((one) => one.split('\t')[0]) };
}

test.each([
  ['vralphy --engine codex bu', 'build'],
  ['  vralphy mcp ', 'serve'],
  ['vralphy build --dry', '--dry-run'],
  ['vralphy build --no-p', '--no-push'],
  ['vralphy completions ', 'bash zsh fish powershell'],
  ['vralphy init --ci ', 'github'],
  ['vralphy --reasoning-effort ', 'minimal low medium high xhigh max'],
  ['vralphy build --review ', 'auto always final never'],
  ['vralphy plan --sandbox=o', '--sandbox=on --sandbox=off'],
  ['vralphy build --review-engine cl', 'claude'],
  ['vralphy doctor --check c', 'config checks'],
  ['vralphy memory add -t f', 'fix'],
  ['vralphy tasks show ', 'T1 T2 T3 L5'],
  ['vralphy tasks --json retry ', 'T3'],
  ['vralphy review accept ', 'T2'],
  ['vralphy logs -f t', 'T1 T2 T3'],
  ['vralphy build --task T3,T', 'T3,T1 T3,T3'],
  ['vralphy build --spec ', 'api/v2 auth'],
  ["vralphy spec 'au", 'auth'],
  ['vralphy tasks add "it\'s --spec" --spec ', 'specs/api/v2.md specs/auth.md'],
  ['vralphy tasks answer T1 ', ''],
  ['vralphy memory show ', ''],
  ['vralphy build --budget ', ''],
  ['vralphy steer -- --k', ''],
  ['vralphy __', ''],
])('%s: %s', (line, words) => {
  expect(answer(line).words.join(' ')).toBe(words);
});

test('offers every command in the help, and every engine', () => {
  const commands = program.createHelp().visibleCommands(program);
  expect(answer('vralphy ').words).toEqual(commands.map((command) => command.name()));
  expect(answer('vralphy --engine ').words).toEqual(expect.arrayContaining(ENGINES.map(({ name }) => name)));
});

test('describes a task on one line, and leaves paths to the shell', () => {
  expect(answer('vralphy tasks show T1').lines).toEqual(['T1\tA b']);
  expect(answer('vralphy tasks import ').kind).toBe('files');
  expect(answer('vralphy init --from ').kind).toBe('folders');
});
