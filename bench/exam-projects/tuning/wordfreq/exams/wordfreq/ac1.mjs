import { inOrder, onText } from './lib.mjs';

inOrder(onText('The cat THE Cat the dog\n'), ['3 the', '2 cat', '1 dog']);
inOrder(onText('SHOUT'), ['1 shout']);
inOrder(onText('ant Bee bEE\nZoo zOo ZOO'), ['3 zoo', '2 bee', '1 ant']);
inOrder(onText(''), []);

// Counts are compared as numbers, and no line is dropped.
const text = 'two '.repeat(2) + 'nine '.repeat(9) + 'Many '.repeat(100) + 'ten '.repeat(10);
inOrder(onText(text), ['100 many', '10 ten', '9 nine', '2 two']);
const letters = [...'abcdefghijklmnopqrstuvwxyz'];
inOrder(
  onText(letters.map((letter, i) => `${letter} `.repeat(i + 1)).join('')),
  letters.map((letter, i) => `${i + 1} ${letter}`).reverse(),
);

// Words that mean something to JavaScript are ordinary words.
inOrder(onText('Constructor constructor CONSTRUCTOR valueOf valueof null'), ['3 constructor', '2 valueof', '1 null']);
