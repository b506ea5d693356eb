// Measures the floors in docs/PERFORMANCE.md, and exits with 1 if one is missed.
// Name sections to run only those:          npm run bench -- start-up overhead
// For some rows of `growth`, add a pattern: npm run bench -- 'growth=report|MCP'
import { availableParallelism } from 'node:os';

/** Each is a module that yields rows of `{ what, measured }`. A row that is judged also has `floor` and `isMet`. */
const SECTIONS = [
  'start-up',
  'overhead',
  'backlog',
  'shared-files',
  'brief',
  'memory',
  'growth',
  'hollow',
  'real-commits',
  'exams',
];

const chosen = (process.argv.length > 2 ? process.argv.slice(2) : SECTIONS).map((word) => word.split('='));
const [unknown] = chosen.find(([name]) => !SECTIONS.includes(name)) ?? [];
if (unknown) throw new Error(`There is no section "${unknown}". There are: ${SECTIONS.join(', ')}.`);

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores\n`);
console.log('| What | Measured | Floor |\n|---|---|---|');
const missed = [];
for (const [name, only] of chosen) {
  const { default: section } = await import(`./${name}.js`);
  for await (const { what, measured, floor, isMet } of section(only)) {
    console.log(`| ${what} | ${measured} | ${floor ? `${floor}: ${isMet ? 'met' : 'MISSED'}` : ''} |`);
    if (floor && !isMet) missed.push(what);
  }
}
console.log(missed.length > 0 ? `\nMissed: ${missed.join('; ')}` : '\nNo floor was missed.');
if (missed.length > 0) process.exitCode = 1;
