import { bump, folder, notes, pkg } from './lib.mjs';

const groups = {
  missing: [[], ['--dry-run'], ['--dir', '.'], ['--date', '2025-03-01']],
  values: [['patch', '--dir'], ['patch', '--date']],
  unknown: ['huge', 'min', '', 'constructor', '2', '2.0', '2.0.0.0', '2.0.x', '2.0.0-beta.1', '2.0.0+build', 'x2.0.0']
    .map((arg) => [arg]),
  extra: [['patch', '--bogus'], ['--bogus', 'patch'], ['patch', '--dryrun'], ['patch', '-z'], ['patch', 'huge']],
  folder: [['patch', '--dir', 'docs'], ['2.0.0', '--dir', 'docs', '--dry-run'], ['patch', '--dir', 'nowhere']],
};

const files = { 'package.json': pkg('1.4.2'), 'CHANGELOG.md': notes, 'docs/CHANGELOG.md': notes };
for (const args of groups[process.argv[2]]) {
  bump(folder(files), args).exits(2).complains().changesNothing();
}
if (process.argv[2] === 'folder') {
  bump(folder({ 'CHANGELOG.md': notes }), ['patch']).exits(2).complains().changesNothing();
}
