import { bump, changelog, manifest, scenario } from './lib.mjs';

const set = (from, to) => bump([to], { 'package.json': manifest(from), 'CHANGELOG.md': changelog });

scenario({
  higher() {
    for (const to of ['1.4.3', '1.5.0', '2.0.0', '3.7.5']) set('1.4.2', to).releases(to);
  },
  'not-higher'() {
    for (const to of ['1.4.2', '1.4.1', '1.3.9', '0.9.9', '0.0.0']) set('1.4.2', to).refuses(1);
    set('1.4.2', '1.4.3').releases('1.4.3'); // A crash also exits 1, so show that bump runs.
  },
  numeric() {
    for (const [low, high] of [['9.0.0', '10.0.0'], ['1.9.0', '1.10.0'], ['1.4.9', '1.4.10'], ['1.0.1000', '1.1.0']]) {
      set(low, high).releases(high);
      set(high, low).refuses(1);
    }
  },
});
