import { answers, check, column, create, get, path } from './api.mjs';

await answers(404, 'GET', '/polls/1');

const made = [];
for (const [question, options] of [
  ['Lunch?', ['Pizza', 'Sushi']],
  ['Lunch?', ['Pizza', 'Sushi']],
  ['Which day?', ['Wed', 'Mon', 'Fri', 'Tue']],
  ['How many?', ['10', '2', 'none', '1']],
  ['Où "manger" 🍕?', ['Café', '寿司', 'a, b/c']],
  ['Which name?', ['constructor', '__proto__', 'toString']],
  ['Which room?', Array.from({ length: 12 }, (_, i) => `Room ${12 - i}`)],
]) {
  made.push({ question, options, poll: await create(options, question) });
}
check('number of different ids', new Set(made.map(({ poll }) => poll.id)).size, made.length);

// `percent` is left to AC5.
for (const { question, options, poll } of made) {
  for (const [source, seen] of [['POST', poll], ['GET', await get(poll)]]) {
    const what = `of new poll ${poll.id}, from ${source}`;
    check(`id ${what}`, seen.id, poll.id);
    check(`question ${what}`, seen.question, question);
    check(`closed ${what}`, seen.closed, false);
    check(`options ${what}`, column(seen, 'option'), options);
    check(`votes ${what}`, column(seen, 'votes'), options.map(() => 0));
  }
}

for (const id of ['987654', '0', '-1', 'nope', 'constructor', '__proto__', 'length']) {
  if (made.some(({ poll }) => String(poll.id) === id)) continue;
  await answers(404, 'GET', `/polls/${id}`);
}
await answers(404, 'GET', `${path(made[0].poll)}nope`);
