import { board } from './board.mjs';

export default async (context) => {
  const b = board(context);
  await b.add('Buy MILK today', 'call Émile', 'buttermilk', 'today buy bread');
  const all = ['today buy bread', 'buttermilk', 'call Émile', 'Buy MILK today'];
  for (const [query, expected] of [
    ['milk', ['buttermilk', 'Buy MILK today']],
    ['BUY', ['today buy bread', 'Buy MILK today']],
    ['tTeRm', ['buttermilk']],
    ['nothing', []],
    ['k', ['buttermilk', 'Buy MILK today']],
    ['émile', ['call Émile']],
    ['buy today', []],
    ['y milk t', ['Buy MILK today']],
    ['Pin', []],
    ['Delete', []],
  ]) {
    await b.search(query);
    await b.lists(`Typed "${query}" in Search`, expected);
    await b.search('');
    await b.lists('Emptied Search', all);
  }
  await b.search('milkx');
  await b.lists('Typed "milkx" in Search', []);
  await context.page.keyboard.press('Backspace');
  await b.lists('Shortened "milkx" to "milk"', ['buttermilk', 'Buy MILK today']);
};
