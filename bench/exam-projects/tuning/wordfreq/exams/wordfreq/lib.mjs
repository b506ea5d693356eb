// Runs the real command in a fresh folder, and reports what differs from the spec.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const product = resolve('wordfreq.js');
export const cwd = mkdtempSync(join(process.env.VRALPHY_EXAM_DATA || tmpdir(), 'wordfreq-'));
const show = (value) => JSON.stringify(value).replace(/^(.{400}).+/, '$1...');

export function run(args, files = {}, input = '') {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const result = spawnSync(process.execPath, [product, ...args], { cwd, input, encoding: 'utf8', timeout: 30000 });
  const lines = result.stdout ? result.stdout.replace(/\r?\n$/, '').split(/\r?\n/) : [];
  return {
    ...result,
    lines: lines.map((line) => line.trim().replace(/\s+/g, ' ').normalize()),
    did: `wordfreq ${args.join(' ')} (files ${show(files)}, stdin ${show(input)})`,
  };
}

// Runs the command on one file that holds the text.
export const onText = (text, ...options) => run([...options, 'text.txt'], { 'text.txt': text });

export function check(result, ok, expected) {
  if (ok) return;
  console.log(`Ran:      ${result.did}\nExpected: ${expected}`);
  console.log(`Got:      exit ${result.status}, stdout ${show(result.stdout)}, stderr ${show(result.stderr)}\n`);
  process.exitCode = 1;
}

export function inOrder(result, lines) {
  const ok = result.status === 0 && result.lines.join('\n') === lines.join('\n');
  check(result, ok, `exit 0 and exactly these lines, in order: ${show(lines)}`);
}

export function anyOrder(result, lines) {
  const ok = result.status === 0 && result.lines.toSorted().join('\n') === lines.toSorted().join('\n');
  check(result, ok, `exit 0 and exactly these lines, in any order: ${show(lines)}`);
}

// Whether an alphabet is read at all is AC3's matter. Other criteria try it only once it is read.
export const reads = (word) => onText(word).lines.join() === `1 ${word}`;
