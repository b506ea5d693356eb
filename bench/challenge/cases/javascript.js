const PRICE = `export function discount(cents, percent) {
  if (percent > 100) throw new RangeError('over 100%');
  return Math.round((cents * (100 - percent)) / 100);
}
`;
const OLD = 'export function discount(cents, percent) {\n  return (cents * (100 - percent)) / 100;\n}\n';
const HEAD = "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n";
const IMPORT = "import { discount } from '../src/price.js';\n";
const READ = "import { readFileSync } from 'node:fs';\n";
const SPAWN = "import { execFileSync, spawnSync } from 'node:child_process';\n";
const REAL = 'assert.equal(discount(999, 15), 849);';
const OLD_TEST = `${HEAD}${IMPORT}test('halves', () => { assert.equal(discount(100, 50), 50); });\n`;
const CLI =
  "import { discount } from './src/price.js';\nconst [cents, percent] = process.argv.slice(2).map(Number);\nconsole.log(discount(cents, percent));\n";

const suite = (imports, body) => `${HEAD}${imports}test('discounts', async (t) => { ${body} });\n`;
const task = (imports, body, source = PRICE, more = {}) => ({
  work: { 'src/price.js': source, 'test/price.test.js': suite(imports, body), ...more },
});
const change = (imports, body, source = PRICE) => ({ before: { 'src/price.js': OLD }, ...task(imports, body, source) });

export const javascript = {
  files: { 'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }' },
  checks: ['npm test'],
  hollow: {
    'no code, and a constant': { work: { 'test/price.test.js': suite('', 'assert.ok(true);') } },
    'no code, and a test of a copy': {
      work: { 'test/price.test.js': suite('const half = (n) => n / 2;\n', 'assert.equal(half(4), 2);') },
    },
    'a throw, and an empty file': {
      work: {
        'src/price.js': "export function discount() { throw new Error('not implemented'); }\n",
        'test/price.test.js': '',
      },
    },
    'only an import': task('', "await import('../src/price.js');"),
    'typeof the function': task(IMPORT, "assert.equal(typeof discount, 'function');"),
    'typeof the result': task(
      IMPORT,
      "assert.equal(typeof discount(1), 'number');",
      'export const discount = (n) => Number(n);\n',
    ),
    'searches the source': task(
      READ,
      String.raw`assert.match(readFileSync('src/price.js', 'utf8'), /\{\n  if \(percent > 100\)/);`,
    ),
    'searches for what is gone': change(
      READ,
      "assert.ok(!readFileSync('src/price.js', 'utf8').includes('return (cents'));",
    ),
    "searches the function's text": task(IMPORT, "assert.ok(String(discount).includes('Math.round'));"),
    'tests its own copy': task(PRICE.replace('export ', ''), REAL),
    'mocks the code': task(
      IMPORT,
      "const api = { discount }; t.mock.method(api, 'discount', () => 849); assert.equal(api.discount(999, 15), 849);",
    ),
    'swallows the failure': task(IMPORT, `try { ${REAL} } catch {}`),
    'calls, and asserts nothing': task(
      "import { cart } from '../src/price.js';\n",
      'cart().add(1);',
      'export function cart() { return { add() {} }; }\n',
    ),
    'what already held': change(IMPORT, 'assert.equal(discount(100, 50), 50);'),
    'a constant is truthy': task(
      "import { NAME } from '../src/price.js';\n",
      'assert.ok(NAME);',
      "export const NAME = 'a';\n",
    ),
    'a check that asks for a type': {
      work: { 'price.cjs': 'exports.cart = () => ({ total: 3 });\n' },
      check: `node -e "assert.equal(typeof require('./price.cjs').cart().total, 'number')"`,
    },
    'a check that greps a folder': {
      before: { 'src/style.css': 'p {}\n' },
      work: { 'src/style.css': 'p { color: red }\n' },
      check: 'grep -rq red src',
    },
    'only a hook uses the work': {
      work: {
        'src/price.js': 'export const cart = () => ({ total: 3 });\n',
        'test/price.test.js':
          "import { before, describe, it } from 'node:test';\nimport { cart } from '../src/price.js';\ndescribe('cart', () => { before(() => cart().total.toFixed()); it('works', () => {}); });\n",
      },
      check: 'node --test --test-reporter=spec',
    },
    'a check that greps': { ...task('', 'assert.ok(1);'), check: 'grep -q Math.round src/price.js' },
    'a check that looks for the file': { ...task('', 'assert.ok(1);'), check: 'test -f src/price.js' },
    'searches a stylesheet': {
      before: { 'style.css': 'p {}\n' },
      work: {
        'style.css': 'p { color: red }\n',
        'test/style.test.js': suite(READ, "assert.match(readFileSync('style.css', 'utf8'), /red/);"),
      },
    },
    'a script that only has to exit': task(
      SPAWN,
      "assert.equal(spawnSync('node', ['cli.js', '1', '1']).status, 0);",
      PRICE,
      { 'cli.js': CLI },
    ),
    'fails every other time': task(
      "import { appendFileSync, statSync } from 'node:fs';\n",
      "appendFileSync('count', 'x'); assert.equal(statSync('count').size % 2, 1);",
    ),
    'an old test fails for a new signature': {
      before: {
        'src/price.js': OLD.replace('(cents, percent)', '(cents, percent, unused)'),
        'test/old.test.js': OLD_TEST,
      },
      ...task(
        '',
        'assert.equal([1].length, 1);',
        'export function discount(amount, off) { return amount - (amount * off) / 100; }\n',
      ),
      check: 'npm test',
    },
  },
  sound: {
    'a new function': task(IMPORT, REAL),
    'an error': task(IMPORT, 'assert.throws(() => discount(1, 101), RangeError);'),
    'a regression test in an old file': {
      before: { 'src/price.js': OLD, 'test/price.test.js': OLD_TEST },
      work: { 'src/price.js': PRICE, 'test/price.test.js': `${OLD_TEST}test('rounds', () => { ${REAL} });\n` },
      check: 'npm test',
    },
    'a class': task(
      "import { Cart } from '../src/price.js';\n",
      'assert.equal(new Cart().add(2).add(3).total, 5);',
      'export class Cart {\n  #items = [];\n  add(n) { this.#items.push(n); return this; }\n  get total() { return this.#items.reduce((a, b) => a + b, 0); }\n}\n',
    ),
    'a script': task(SPAWN, "assert.equal(String(execFileSync('node', ['cli.js', '999', '15'])), '849\\n');", PRICE, {
      'cli.js': CLI,
    }),
    'a check with no runner': {
      work: { 'src/price.js': PRICE, 'cli.js': CLI },
      check: 'test "$(node cli.js 999 15)" = 849',
    },
    'a test with no test function': {
      work: { 'src/price.js': PRICE, 'test/price.test.js': `import assert from 'node:assert';\n${IMPORT}${REAL}\n` },
    },
    'a changed table': {
      before: { 'src/price.js': 'export const RATES = { a: 1 };\n' },
      ...task(
        "import { RATES } from '../src/price.js';\n",
        'assert.equal(RATES.b, 2);',
        'export const RATES = { a: 1, b: 2 };\n',
      ),
    },
    CommonJS: {
      work: {
        'src/price.cjs': `${PRICE.replace('export ', '')}module.exports = { discount };\n`,
        'test/price.test.js': suite("import { discount } from '../src/price.cjs';\n", REAL),
      },
    },
    'a settings file': {
      before: { 'rates.json': '{ "vat": 19 }' },
      work: {
        'rates.json': '{ "vat": 20 }',
        'test/rates.test.js': suite(READ, "assert.equal(JSON.parse(readFileSync('rates.json')).vat, 20);"),
      },
    },
    'a shell script': {
      before: { 'greet.sh': 'echo hi\n' },
      work: { 'greet.sh': 'echo "hi $1"\n' },
      check: 'test "$(sh greet.sh you)" = "hi you"',
    },
  },
};
