// The tutorial's stand-in for an agent. It follows a script: there is no model behind it.
import { readFileSync, writeFileSync } from 'node:fs';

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

function writeFeature(name, parameters, body, title, assertion) {
  writeFileSync(`src/${name}.js`, `export function ${name}(${parameters}) {\n  return ${body};\n}\n`);
  const imports = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { ${name} } from '../src/${name}.js';`;
  writeFileSync(`test/${name}.js`, `${imports}\n\ntest('${title}', () => {\n  assert.equal(${assertion});\n});\n`);
  writeFileSync(planFile, readFileSync(planFile, 'utf8').replace(`[ ] ${task} `, `[x] ${task} `));
}

function build() {
  if (task === 'T1') {
    writeFeature('dollars', 'cents', "'$' + (cents / 100).toFixed(2)", 'shows two decimals', "dollars(1250), '$12.50'");
    return 'feat: show cents as dollars';
  }
  // It rounds only once its brief shows the failing test.
  const exact = '(cents * (100 - percent)) / 100';
  const body = brief.includes('849.15') ? `Math.round(${exact})` : exact;
  writeFeature('discount', 'cents, percent', body, 'rounds to the nearest cent', 'discount(999, 15), 849');
  return 'All tests pass.\n\nfeat: apply a discount';
}

if (role === 'plan') writeFileSync(planFile, PLAN);
const result = { init: () => GUIDE, plan: () => 'The plan is written.', build }[role]();
console.log(JSON.stringify({ type: 'result', subtype: 'success', is_error: false, result, total_cost_usd: 0 }));
