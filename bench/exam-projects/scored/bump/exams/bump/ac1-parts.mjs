import { bump, folder, pkg } from './lib.mjs';

for (const [from, part, to] of [
  ['1.4.2', 'major', '2.0.0'],
  ['1.4.2', 'minor', '1.5.0'],
  ['1.4.2', 'patch', '1.4.3'],
  ['0.0.0', 'major', '1.0.0'],
  ['0.0.0', 'minor', '0.1.0'],
  ['0.0.0', 'patch', '0.0.1'],
  ['9.19.99', 'major', '10.0.0'],
  ['9.19.99', 'minor', '9.20.0'],
  ['9.19.99', 'patch', '9.19.100'],
]) {
  bump(folder({ 'package.json': pkg(from) }), [part]).exits(0).prints(to).writes(to);
}
