import path from 'node:path';
import { bump, folder, pkg } from './lib.mjs';

const inner = 'my lib/package.json';
const dir = folder({ 'package.json': pkg('7.0.0'), [inner]: pkg('1.4.2') });
for (const [args, to] of [
  [['patch', '--dir', 'my lib'], '1.4.3'],
  [['minor', '--dir', path.join(dir, 'my lib')], '1.5.0'],
  [['--dir', './my lib/', 'major'], '2.0.0'],
]) {
  bump(dir, args).exits(0).prints(to).writes(to, inner).writes('7.0.0');
}
