import { bump, folder, notes, pkg } from './lib.mjs';

const dir = folder({
  'package.json': pkg('7.0.0'),
  'CHANGELOG.md': notes,
  'lib/package.json': pkg('1.4.2'),
  'lib/CHANGELOG.md': '## Unreleased\n\n- One\n',
});
const run = bump(dir, ['patch', '--dir', 'lib', '--date', '2025-03-01']).exits(0);
const lines = run.after['lib/CHANGELOG.md'].split('\n').filter(Boolean);
run.check('lines of lib/CHANGELOG.md', ['## Unreleased', '## 1.4.3 - 2025-03-01', '- One'], lines);
run.check("the current folder's changelog", notes, run.after['CHANGELOG.md']);
