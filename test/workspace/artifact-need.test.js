import { expect, test } from 'vitest';
import { judgeArtifacts } from '../../src/workspace/artifact-need.ts';
import { scratch, writeFiles } from '../support/scratch.js';

const BINARY = '\0';

function needOf(path, text, { added = {}, committed = {}, deleted = [], task = 'Do it' } = {}) {
  const top = scratch();
  writeFiles(top, { ...committed, ...added, [path]: text });
  const entries = [
    ...[path, ...Object.keys(added)].map((one) => ({ path: one, status: 'added' })),
    ...deleted.map((one) => ({ path: one, status: 'deleted' })),
  ];
  const judged = judgeArtifacts({ top, files: entries, status: { entries, ignored: [] }, task: () => task });
  return judged.find((artifact) => artifact.path === path)?.need ?? 'source';
}

test.each(
  [
    ['source', 'src/features/build/index.js', 'code'],
    ['source', 'build/webpack.config.js', 'code'],
    ['source', 'coverage/policy.go', 'code'],
    ['source', 'src/logs/view.js', 'code'],
    ['source', 'src/core.js', 'code'],
    ['source', 'migrations/0002_add_backup_codes.sql', 'ALTER TABLE users'],
    ['source', 'package-lock.json', 'x'.repeat(2e6)],
    ['source', 'dist/new.js', 'built', { committed: { 'dist/old.js': 'built' } }],
    ['needed', 'public/favicon.ico', BINARY],
    ['needed', 'gradle/wrapper/gradle-wrapper.jar', BINARY],
    ['needed', 'logo.png', BINARY, { task: 'Add the missing logo' }],
    ['needed', 'flags/fr.png', BINARY, { committed: { 'flags/de.png': BINARY } }],
    ['needed', 'flags/fr.png', BINARY, { added: { 'a.js': "load('flags/' + code + '.png')" } }],
    ['needed', 'words.txt', 'x'.repeat(2e6), { added: { 'a.js': "read('words.txt')" } }],
    ['needed', 'test/fixtures/old.db', BINARY, { added: { 'test/a.js': "open('fixtures/old.db')" } }],
    ['needed', 'testdata/access.log', 'GET /'],
    ['needed', 'tools/helper', '\x7fELF\0', { deleted: ['helper'] }],
    ['doubtful', 'cities.db', BINARY, { task: 'Add cities.db' }],
    ['doubtful', 'dist/index.js', 'built', { task: 'Build the action and commit dist/' }],
    ['doubtful', 'assets/intro.mp4', BINARY.repeat(6e6)],
    ['leftover', 'notes.db', BINARY, { task: 'Keep notes in `notes.db`', added: { 'a.js': "open('notes.db')" } }],
    ['leftover', 'data/store', 'SQLite format 3\0'],
    ['leftover', 'server', '\x7fELF\0', { task: 'Add a server', added: { Makefile: 'go build -o server' } }],
    ['leftover', 'prod.sql', '-- MySQL dump 10.13'],
    ['leftover', 'home.png', BINARY, { added: { 'smoke.js': "page.screenshot({ path: 'home.png' })" } }],
    ['leftover', 'public/uploads/a.png', BINARY],
    ['leftover', 'result.json', 'x'.repeat(2e6)],
    ['leftover', 'dist/index.js', 'built', { task: 'Make the build write dist/index.js' }],
    ['leftover', 'build/cli.js', 'built', { committed: { 'src/cli.ts': 'code' } }],
    ['leftover', 'api/target/debug/api.d', '', { committed: { 'api/Cargo.toml': '' } }],
  ].map(([need, path, text, options]) => ({ need, path, text, options })),
)('$path is $need', ({ need, path, text, options }) => {
  expect(needOf(path, text, options)).toBe(need);
});
