import { bump, changelog, folder, manifest, read, scenario } from './lib.mjs';

const files = { 'package.json': manifest('1.4.2'), 'CHANGELOG.md': changelog };
const refuse = (...args) => bump(args, files).refuses(2);

scenario({
  missing() {
    refuse();
    refuse('--dry-run');
    refuse('--date', '2025-03-01');
    refuse('patch', '--dir');
    refuse('patch', '--date');
  },
  unknown() {
    for (const word of ['huge', '2', '2.0', '2.0.0.1', '2.0.x', 'v2.0.0', '2.0.0-beta.1']) refuse(word);
    refuse('patch', '--dryrun');
    refuse('patch', '-x');
    refuse('patch', 'extra');
  },
  'no-package'() {
    const log = { 'CHANGELOG.md': changelog };
    bump(['patch'], {}).refuses(2);
    bump(['2.0.0'], log).refuses(2);
    bump(['patch', '--dry-run'], log).refuses(2);
    refuse('patch', '--dir', 'no-such-folder');

    const other = folder(log);
    const run = bump(['patch', '--dir', other], files);
    run.refuses(2);
    run.check('files in --dir afterwards', read(other), log);
  },
});
