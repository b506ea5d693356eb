import { bump, folder, pkg } from './lib.mjs';

for (const args of [['minor'], ['1.5.0', '--date', '2025-03-01']]) {
  const run = bump(folder({ 'package.json': pkg('1.4.2') }), args).exits(0).writes('1.5.0');
  run.check('files', ['package.json'], Object.keys(run.after));
}

// With no `## Unreleased` heading, there are no notes to move.
for (const text of [
  '# Changelog\n\n## 1.4.2 - 2024-12-31\n\n- Old\n',
  '# Changelog\n\n## 1.4.2 - 2024-12-31\n\n- Drop the ## Unreleased heading\n',
]) {
  const dir = folder({ 'package.json': pkg('1.4.2'), 'CHANGELOG.md': text });
  const run = bump(dir, ['minor']).exits(0).writes('1.5.0');
  run.check('CHANGELOG.md', text, run.after['CHANGELOG.md']);
}
