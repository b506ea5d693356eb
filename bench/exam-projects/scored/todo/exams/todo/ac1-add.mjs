import { prints, task } from './lib.mjs';

prints(['list'], []);
prints(['add', 'Buy milk'], ['Added 1']);
prints(['list'], ['1 [ ] Buy milk']);
const texts = ['Zebra', 'apple', 'Buy milk', 'Café 日本語 🥛', 'Say "hi" \\ it\'s $5 & 100%s', '42', 'list', 'Fix the --due flag', '[x] box', 'b', 'a'];
const lines = texts.map((text) => task(text).open);
prints(['list'], ['1 [ ] Buy milk', ...lines]);
