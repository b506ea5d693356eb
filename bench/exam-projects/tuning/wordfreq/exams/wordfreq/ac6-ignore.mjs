import { inOrder, onText } from './lib.mjs';

// Ignored words take up none of the N lines.
const text = 'the the the the cat cat cat dog dog eel';
inOrder(onText(text, '--ignore', 'the', '--top', '2'), ['3 cat', '2 dog']);
inOrder(onText(text, '--top', '2', '--ignore', 'cat'), ['4 the', '2 dog']);
inOrder(onText(text, '--top', '1', '--ignore', 'the,cat'), ['2 dog']);
inOrder(onText(text, '--top', '2', '--ignore', 'eel'), ['4 the', '3 cat']);
