// The tutorial's stand-in for an agent. It follows a script: there is no model behind it.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';

const { VRALPHY_ROLE: role, VRALPHY_TASK_ID: task, VRALPHY_PLAN_FILE: planFile } = process.env;
const brief = readFileSync(0, 'utf8');

const GUIDE = `# Guide

- Run the tests with \`npm test\`. There is nothing to install.
- Money is always a whole number of cents.
`;

const PLAN = `# Implementation plan

## Receipts

- [ ] T1 Show cents as dollars
  - spec: specs/receipts.md#AC1
  - check: \`node --test test/dollars.js\`
- [ ] T2 Apply a discount
  - spec: specs/receipts.md#AC2
  - after: T1
  - check: \`node --test test/discount.js\`
`;

function writeFeature(name, parameters, body, tests) {
  writeFileSync(`src/${name}.js`, `export function ${name}(${parameters}) {\n  return ${body};\n}\n`);
  const imports = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { ${name} } from '../src/${name}.js';\n`;
  const cases = Object.entries(tests).map(
    ([title, pair]) => `\ntest('${title}', () => {\n  assert.equal(${pair});\n});\n`,
  );
  writeFileSync(`test/${name}.js`, imports + cases.join(''));
  writeFileSync(planFile, readFileSync(planFile, 'utf8').replace(`[ ] ${task} `, `[x] ${task} `));
}

const TWO_DECIMALS = { 'shows two decimals': "dollars(1250), '$12.50'" };

function build() {
  if (task === 'T1') {
    // It forgets the comma, and so does its test.
    writeFeature('dollars', 'cents', "'$' + (cents / 100).toFixed(2)", TWO_DECIMALS);
    return 'feat: show cents as dollars';
  }
  if (task === 'T2') {
    // It rounds only once its brief shows the failing test.
    const exact = '(cents * (100 - percent)) / 100';
    const body = brief.includes('849.15') ? `Math.round(${exact})` : exact;
    writeFeature('discount', 'cents, percent', body, { 'rounds to the nearest cent': 'discount(999, 15), 849' });
    return 'All tests pass.\n\nfeat: apply a discount';
  }
  // This is the task that vralphy adds for the failing scenario.
  const body = String.raw`'$' + (cents / 100).toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ',')`;
  writeFeature('dollars', 'cents', body, { ...TWO_DECIMALS, 'separates thousands': "dollars(123456), '$1,234.56'" });
  return 'fix: put a comma between thousands';
}

function exam() {
  cpSync(new URL('exam', import.meta.url), process.env.VRALPHY_EXAM_DIR, { recursive: true });
  return 'The exam is written.';
}

if (role === 'plan') writeFileSync(planFile, PLAN);
const result = { init: () => GUIDE, plan: () => 'The plan is written.', build, exam }[role]();
console.log(JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result, total_cost_usd: 0 }));
