import { anyOrder, onText } from './lib.mjs';

anyOrder(onText("don't don't dont"), ["2 don't", '1 dont']);
anyOrder(onText("rock'n'roll shouldn't've o'clock"), ["1 rock'n'roll", "1 shouldn't've", "1 o'clock"]);

// An apostrophe that is not inside a word is no part of it.
anyOrder(onText("'dogs' dogs' 'dogs ''dogs'' dogs"), ['5 dogs']);
anyOrder(onText("'don't' ' '' '''"), ["1 don't"]);
anyOrder(onText("90's a'1 b'-'c"), ['1 s', '1 a', '1 b', '1 c']);
