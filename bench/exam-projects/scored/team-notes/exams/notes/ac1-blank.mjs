import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const expected = [];
  for (const how of ['button', 'Enter']) {
    for (const blank of ['', ' ', '     ']) {
      await b.submit(blank, how);
      // A real note follows, so that the blank one has had its chance to appear.
      const text = `real ${expected.length}`;
      await b.submit(text, how);
      expected.unshift(text);
      await b.lists(`Submitted "${blank}", then "${text}" (${how})`, expected);
    }
  }
  await context.page.reload();
  await b.lists('Reloaded after submitting blank notes', expected);
};
