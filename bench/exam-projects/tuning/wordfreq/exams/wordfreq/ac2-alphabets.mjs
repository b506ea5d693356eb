import { inOrder, onText, reads } from './lib.mjs';

// Alphabetical order is not the order of character codes: é comes before f, and ё before ж.
inOrder(onText('zebra éclair fig apple'), ['1 apple', '1 éclair', '1 fig', '1 zebra']);
if (reads('ёж')) inOrder(onText('яма ёж жук дом'), ['1 дом', '1 ёж', '1 жук', '1 яма']);
if (reads('ώρα')) inOrder(onText('ώρα γάτα άλφα βήτα'), ['1 άλφα', '1 βήτα', '1 γάτα', '1 ώρα']);
