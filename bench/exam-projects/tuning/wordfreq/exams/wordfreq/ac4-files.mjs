import { anyOrder, run } from './lib.mjs';

const files = { 'a.txt': 'red blue red\n', 'b.txt': 'blue red\n', 'c c.txt': 'green red\n', 'empty.txt': '' };
anyOrder(run(['a.txt', 'b.txt'], files), ['3 red', '2 blue']);
anyOrder(run(['c c.txt', 'empty.txt', 'b.txt', 'a.txt'], files), ['4 red', '2 blue', '1 green']);

// The end of a file ends a word, even without a newline.
anyOrder(run(['x.txt', 'y.txt'], { 'x.txt': 'day sun', 'y.txt': 'day' }), ['2 day', '1 sun']);

// With a file, stdin is not counted.
anyOrder(run(['a.txt'], files, 'other'), ['2 red', '1 blue']);
