import { anyOrder, onText, run } from './lib.mjs';

anyOrder(onText('a b c a c', '--ignore', 'a,b'), ['2 c']);
anyOrder(onText('The THE the cat', '--ignore', 'the'), ['1 cat']);
anyOrder(onText('one two three four', '--ignore', 'four,absent,one,three'), ['1 two']);
anyOrder(onText('the then he bathe', '--ignore', 'the'), ['1 then', '1 he', '1 bathe']);
anyOrder(onText("don't don t", '--ignore', "don't"), ['1 don', '1 t']);
anyOrder(onText('a b', '--ignore', 'a,b'), []);
anyOrder(run(['--ignore', 'a'], {}, 'a b'), ['1 b']);
anyOrder(run(['--ignore', 'a', 'x.txt', 'y.txt'], { 'x.txt': 'a b\n', 'y.txt': 'a b\n' }), ['2 b']);
