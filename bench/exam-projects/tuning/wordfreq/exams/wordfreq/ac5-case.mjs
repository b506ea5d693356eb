import { anyOrder, onText } from './lib.mjs';

anyOrder(onText('the The THE cat', '--ignore', 'THE'), ['1 cat']);
anyOrder(onText('the AND cat', '--ignore', 'The,aNd'), ['1 cat']);
anyOrder(onText('été Мир cat', '--ignore', 'ÉTÉ,МИР'), ['1 cat']);
