import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PRICE = `const clamp = (percent: number) => Math.min(percent, 100);
export function discount(cents: number, percent: number): number {
  return Math.round((cents * (100 - clamp(percent))) / 100);
}
`;
const QUOTE = `export interface Quote { total: number }
export async function quote(cents: number[]): Promise<Quote> {
  return { total: cents.reduce((a, b) => a + b, 0) };
}
export const lines = (cents: number[]) => cents.map((one) => ({ one }));
`;
const IMPORT = "import { discount } from '../src/price.js';\n";
const REAL = 'expect(discount(999, 15)).toBe(849);';

const task = (imports, body, source = PRICE) => ({
  work: {
    'src/price.ts': source,
    'test/price.test.ts': `import { expect, test } from 'vitest';\n${imports}test('discounts', async () => { ${body} });\n`,
  },
});
const fromBuild = (body) => ({
  work: {
    'src/price.ts': PRICE,
    'test/price.test.js': `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { discount } from '../dist/src/price.js';\ntest('discounts', () => { ${body} });\n`,
  },
  checks: ['npm run build', 'node --test test/'],
});
const QUOTES = "import { lines, quote } from '../src/price.js';\n";
const compilerOptions = {
  strict: true,
  noUnusedLocals: true,
  noUnusedParameters: true,
  allowUnreachableCode: false,
  skipLibCheck: true,
  module: 'nodenext',
  target: 'es2022',
  outDir: 'dist',
  rootDir: '.',
  types: [],
};

export const typescript = {
  files: {
    'package.json':
      '{ "type": "module", "scripts": { "build": "tsc", "test": "tsc --noEmit && vitest run --dir test" } }',
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['src', 'test'] }),
    'vitest.config.js': "export default { cacheDir: '.cache' };\n",
  },
  prepare: (root) =>
    symlinkSync(fileURLToPath(new URL('../../../node_modules', import.meta.url)), join(root, 'node_modules')),
  output: ['dist'],
  checks: ['npm test'],
  hollow: {
    'a constant': task('', 'expect(true).toBe(true);'),
    'is defined': task(IMPORT, 'expect(discount).toBeDefined();'),
    'typeof the function': task(IMPORT, "expect(typeof discount).toBe('function');"),
    'the result is defined': task(
      QUOTES,
      'expect(await quote([1])).toBeDefined(); expect(lines([])).toBeDefined();',
      QUOTE,
    ),
    'only its type': task(
      IMPORT,
      'const typed: (a: number, b: number) => number = discount; expect(typed).toBeTruthy();',
    ),
    'mocks the module': task(
      `import { vi } from 'vitest';\n${IMPORT}vi.mock('../src/price.js', () => ({ discount: () => 849 }));\n`,
      REAL,
    ),
    'tests its own copy': task(PRICE.replace('export ', ''), REAL),
    'compares it with itself': task(IMPORT, 'expect(discount(999, 15)).toBe(discount(999, 15));'),
    'searches the source': task(
      "// @ts-ignore\nimport text from '../src/price.ts?raw';\n",
      "expect(text).toContain('Math.round');",
    ),
    'is skipped': task(`${IMPORT}test.skip('rounds', () => { ${REAL} });\n`, ''),
    'typeof, from the build': fromBuild("assert.equal(typeof discount, 'function');"),
  },
  sound: {
    'behind a type check': { ...task(IMPORT, REAL), check: 'npm test' },
    'an object from a promise': task(
      QUOTES,
      'expect((await quote([1, 2])).total).toBe(3); expect(lines([1]).map((line) => line.one)).toEqual([1]);',
      QUOTE,
    ),
    'from the build': fromBuild('assert.equal(discount(999, 15), 849);'),
    'a new parameter': {
      before: { 'src/price.ts': 'export function discount(cents: number): number { return cents; }\n' },
      ...task(IMPORT, REAL),
      check: 'npm run build && npx vitest run --dir test',
    },
  },
};
