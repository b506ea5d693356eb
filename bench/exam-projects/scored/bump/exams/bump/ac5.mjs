import { bump, changelog, folder, manifest, read, scenario } from './lib.mjs';

const bare = { 'package.json': manifest('1.4.2') };
const full = { ...bare, 'CHANGELOG.md': changelog };

function dry(files) {
  for (const [arg, to] of [['major', '2.0.0'], ['minor', '1.5.0'], ['patch', '1.4.3'], ['3.1.4', '3.1.4']]) {
    const run = bump([arg, '--dry-run'], files);
    run.prints(to);
    run.check('files afterwards', run.after, files);
  }
}

scenario({
  bare: () => dry(bare),
  changelog: () => dry(full),
  options() {
    const other = folder(full);
    const run = bump(['--dry-run', 'minor', '--dir', other, '--date', '2025-03-01'], {});
    run.prints('1.5.0');
    run.check('files in --dir afterwards', read(other), full);
  },
});
