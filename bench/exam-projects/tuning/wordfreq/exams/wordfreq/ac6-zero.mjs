import { inOrder, onText } from './lib.mjs';

inOrder(onText('red red blue', '--top', '1'), ['2 red']);
inOrder(onText('red red blue', '--top', '0'), []);
