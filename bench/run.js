// Prints the tables in docs/PERFORMANCE.md. Name sections to run only those: npm run bench -- start-up overhead
// For some rows of `growth`, add a pattern: npm run bench -- 'growth=report|MCP'
import { availableParallelism } from 'node:os';

const SECTIONS = [
  'start-up',
  'overhead',
  'iterations',
  'brief',
  'memory',
  'follow',
  'report',
  'web',
  'backlog',
  'random-backlogs',
  'growth',
];
const AGAINST_TARGETS = '| What | Measured | Ratio | Target |\n|---|---|--:|---|';

const chosen = (process.argv.length > 2 ? process.argv.slice(2) : SECTIONS).map((word) => word.split('='));
const [unknown] = chosen.find(([name]) => !SECTIONS.includes(name)) ?? [];
if (unknown) throw new Error(`There is no section "${unknown}". There are: ${SECTIONS.join(', ')}.`);

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores`);
let lastHead;
for (const [name, only] of chosen) {
  const { default: section, HEAD = AGAINST_TARGETS } = await import(`./${name}.js`);
  if (HEAD !== lastHead) console.log(`\n${HEAD}`);
  lastHead = HEAD;
  for await (const cells of section(only)) console.log(`| ${cells.join(' | ')} |`);
}
