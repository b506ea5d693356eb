import { board, visitor } from './board.mjs';

export default async (context) => {
  const b = board(context);
  const texts = [
    'a < b && c',
    'x > 1 || y <= 2',
    `say("hi", 'you') \`\${x}\``,
    'C:\\new\\table \\" \\u0041',
    "$& $1 $$ {{x}} %s 100% %20 a+b ?q=1#top",
    '**bold** _it_ -- ... https://example.com/a',
    'Żółć ÄÖ 日本語 😀',
    'null',
    '007',
    'if (a)    return  b;',
    '    indented();  ',
    `${'longLine(1234567890);'.repeat(100)}end`,
  ];
  for (const text of texts) {
    await b.add(text);
    await b.showsExactly('Added a note', text);
  }
  const other = await visitor(context);
  for (const text of texts) await other.showsExactly('Another visitor loaded the page', text);
};
