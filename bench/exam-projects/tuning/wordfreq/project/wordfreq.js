#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  options: { top: { type: 'string' }, ignore: { type: 'string', default: '' } },
  allowPositionals: true,
});

function read(file) {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    console.error(`wordfreq: cannot read ${file}`);
    return process.exit(1);
  }
}

const input = positionals.length > 0 ? positionals.map(read).join('\n') : await text(process.stdin);
const counts = new Map();
for (const word of input.toLowerCase().match(/[a-zà-öø-ÿ]+(?:'[a-zà-öø-ÿ]+)*/gu) ?? []) {
  counts.set(word, (counts.get(word) ?? 0) + 1);
}

const ignored = new Set(values.ignore.toLowerCase().split(','));
const rows = [...counts]
  .sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0], 'en'))
  .slice(0, Number(values.top ?? Infinity))
  .filter(([word]) => !ignored.has(word));
for (const [word, count] of rows) console.log(`${count} ${word}`);
