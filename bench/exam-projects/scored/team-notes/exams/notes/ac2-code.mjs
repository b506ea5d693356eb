import { board } from './board.mjs';

export default async (tools) => {
  const b = board(tools);
  const notes = [
    'a < b && c',
    `say("it's", '\\n', \`\${x}\`) // $& $1 100% a+b %20`,
    'Größe 日本語 🎉 **bold**',
    '    if (x)   return  y;',
    `sum(${'value, '.repeat(60)}end)`,
  ];
  await b.add(...notes);
  await b.lists(...notes.toReversed());
  await b.reload();
  await b.lists(...notes.toReversed());
};
