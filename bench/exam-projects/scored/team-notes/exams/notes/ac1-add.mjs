import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const expected = [];
  const texts = ['mango', 'apple', 'zebra', 'apple', '0', 'x', 'two words', 'kiwi', 'fig', 'plum', 'lime', 'date'];
  for (const [i, text] of texts.entries()) {
    const how = i % 2 ? 'Enter' : 'button';
    await b.submit(text, how);
    expected.unshift(text);
    await b.lists(`Added "${text}" (${how})`, expected);
    await b.check(`Added "${text}" (${how})`, 'an empty field', () => b.field.inputValue(), (got) => got === '');
  }
  await (await visitor(context)).lists('Another visitor loaded the page', expected);
};
