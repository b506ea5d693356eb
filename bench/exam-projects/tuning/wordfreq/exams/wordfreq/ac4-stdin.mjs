import { anyOrder, run } from './lib.mjs';

anyOrder(run([], {}, 'red blue\nred'), ['2 red', '1 blue']);
anyOrder(run([], {}, ''), []);
anyOrder(run([], {}, 'longer words\n'.repeat(50000)), ['50000 longer', '50000 words']);

// The value of an option is not a file. These options leave the output as it is.
anyOrder(run(['--top', '9', '--ignore', 'other'], {}, 'red blue red'), ['2 red', '1 blue']);
