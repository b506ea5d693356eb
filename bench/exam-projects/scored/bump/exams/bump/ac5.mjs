import { bump, folder, notes, pkg } from './lib.mjs';

const files = { 'package.json': pkg('1.4.2'), 'lib/package.json': pkg('3.0.0') };
if (process.argv[2] === 'changelog') Object.assign(files, { 'CHANGELOG.md': notes, 'lib/CHANGELOG.md': notes });

for (const [args, to] of [
  [['minor', '--dry-run'], '1.5.0'],
  [['--dry-run', 'major'], '2.0.0'],
  [['patch', '--dry-run', '--date', '2025-03-01'], '1.4.3'],
  [['1.7.3', '--dry-run'], '1.7.3'],
  [['patch', '--dry-run', '--dir', 'lib'], '3.0.1'],
]) {
  bump(folder(files), args).exits(0).prints(to).changesNothing();
}

// A version that is not higher is refused as usual.
bump(folder(files), ['1.4.2', '--dry-run']).exits(1).complains().changesNothing();
