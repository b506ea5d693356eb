// Prints the table in docs/PERFORMANCE.md. Name sections to run only those: npm run bench -- start-up overhead
import { availableParallelism } from 'node:os';

const SECTIONS = [
  'start-up',
  'overhead',
  'iterations',
  'brief',
  'memory',
  'follow',
  'report',
  'mcp',
  'web',
  'backlog',
  'random-backlogs',
];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : SECTIONS;
const unknown = chosen.find((name) => !SECTIONS.includes(name));
if (unknown) throw new Error(`There is no section "${unknown}". There are: ${SECTIONS.join(', ')}.`);

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores\n`);
console.log('| What | Measured | Ratio | Target |\n|---|---|--:|---|');
for (const name of chosen) {
  const { default: section } = await import(`./${name}.js`);
  for await (const cells of section()) console.log(`| ${cells.join(' | ')} |`);
}
