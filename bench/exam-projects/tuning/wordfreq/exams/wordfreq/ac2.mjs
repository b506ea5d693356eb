import { inOrder, onText } from './lib.mjs';

inOrder(onText('pear apple zebra mango'), ['1 apple', '1 mango', '1 pear', '1 zebra']);
inOrder(onText('Zebra apple Mango'), ['1 apple', '1 mango', '1 zebra']);
inOrder(onText('cat cart car cab'), ['1 cab', '1 car', '1 cart', '1 cat']);
inOrder(onText('z b y z a y m m m'), ['3 m', '2 y', '2 z', '1 a', '1 b']);
const letters = [...'abcdefghijklmnopqrstuvwxyz'];
inOrder(onText([...'qwertyuiopasdfghjklzxcvbnm'].join(' ')), letters.map((letter) => `1 ${letter}`));
