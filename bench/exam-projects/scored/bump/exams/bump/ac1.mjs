import { bump, folder, manifest, read, scenario } from './lib.mjs';

const raise = (from, part, to) => bump([part], { 'package.json': manifest(from) }).releases(to);

scenario({
  parts() {
    raise('1.4.2', 'major', '2.0.0');
    raise('1.4.2', 'minor', '1.5.0');
    raise('1.4.2', 'patch', '1.4.3');
  },
  digits() {
    raise('0.0.0', 'major', '1.0.0');
    raise('0.0.0', 'minor', '0.1.0');
    raise('0.0.0', 'patch', '0.0.1');
    raise('9.19.99', 'major', '10.0.0');
    raise('10.9.99', 'minor', '10.10.0');
    raise('10.19.99', 'patch', '10.19.100');
  },
  dir() {
    const other = folder({ 'package.json': manifest('3.2.1') });
    const here = { 'package.json': manifest('1.4.2') };
    const run = bump(['minor', '--dir', other], here);
    run.prints('3.3.0');
    run.check('version in the --dir package, which was 3.2.1', JSON.parse(read(other)['package.json']).version, '3.3.0');
    run.check('files in the current folder', run.after, here);
  },
});
