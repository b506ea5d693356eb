import { bump, folder, notes, pkg } from './lib.mjs';

for (const [from, to] of [
  ['1.4.2', '1.4.2'],
  ['0.0.0', '0.0.0'],
  ['1.4.2', '1.4.1'],
  ['1.4.2', '1.3.9'],
  ['1.4.2', '0.9.9'],
  ['1.4.10', '1.4.9'],
  ['1.10.0', '1.9.0'],
  ['10.0.0', '9.9.9'],
  ['1.5.0', '1.4.20250301'],
]) {
  const dir = folder({ 'package.json': pkg(from), 'CHANGELOG.md': notes });
  bump(dir, [to]).exits(1).complains().changesNothing();
}

// A crash also exits 1 with a message, so check that the next version up is accepted.
bump(folder({ 'package.json': pkg('1.4.2') }), ['1.4.3']).exits(0).writes('1.4.3');
