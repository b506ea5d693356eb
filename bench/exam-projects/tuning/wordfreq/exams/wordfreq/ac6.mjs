import { inOrder, onText, run } from './lib.mjs';

const text = 'one two two six six six six six six';
const all = ['6 six', '2 two', '1 one'];
for (const n of [1, 2, 3, 4, 100]) inOrder(onText(text, '--top', `${n}`), all.slice(0, n));
inOrder(onText('', '--top', '2'), []);
inOrder(run(['--top', '1'], {}, text), ['6 six']);
inOrder(run(['--top', '1', 'x.txt', 'y.txt'], { 'x.txt': 'a a a c c\n', 'y.txt': 'b b b c c\n' }), ['4 c']);

// A cut through a tie. The order of the tie is AC2's matter, so compare with the run without --top.
const tied = 'q w e r t y u i o p a s d f g';
const { lines } = onText(tied);
for (const n of [2, 12]) inOrder(onText(tied, '--top', `${n}`), lines.slice(0, n));
