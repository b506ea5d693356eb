import { anyOrder, onText } from './lib.mjs';

// The typographic apostrophe is an apostrophe too. It may be printed in either form.
const result = onText('don’t don’t ‘dogs’ dogs’ dogs');
result.lines = result.lines.map((line) => line.replaceAll("'", '’'));
anyOrder(result, ['2 don’t', '3 dogs']);
