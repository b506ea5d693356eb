// A small library with a spec, and scripted builders and examiners for it.

import { planOf, project } from './project.js';

export const SPEC = `# Prices

\`discount(cents, percent)\` is exported by \`src/price.mjs\`.

- AC1: 15% off 999 cents leaves 849, rounded to the nearest cent.
- AC2: Over 100% throws a RangeError.
`;
export const EXAM = '.vralphy/exams/price';
export const RIGHT = `export function discount(cents, percent) {
  if (percent > 100) throw new RangeError('too much');
  return Math.round((cents * (100 - percent)) / 100);
}
`;
export const ONLY_THE_EXAMPLE = 'export function discount(c, p) {\n  return c === 999 && p === 15 ? 849 : c;\n}\n';
export const TASK = 'Discounts\n  - spec: specs/price.md#AC1, AC2';

export const script = (body) =>
  `import assert from 'node:assert';\nimport { discount } from '../../../src/price.mjs';\n${body}\n`;
export const scenario = (id) => `node ${EXAM}/${id.toLowerCase()}.mjs`;
export const examOf = (...ids) => ids.map((id) => `- ${id}: \`${scenario(id)}\`\n`).join('');
export const EXAM_FILES = {
  'exam.md': examOf('AC1', 'AC2'),
  'ac1.mjs': script('assert.equal(discount(999, 15), 849);\nassert.equal(discount(200, 50), 100);'),
  'ac2.mjs': script('assert.throws(() => discount(1, 101), RangeError);'),
};

function usualAgent(a, data) {
  if (a.role === 'review') return '{"verdict": "accept", "reason": "Fine."}';
  if (a.role === 'exam') {
    for (const [name, text] of Object.entries(data.exam)) a.write(`${process.env.VRALPHY_EXAM_DIR}/${name}`, text);
    return 'Examined.';
  }
  a.write('src/price.mjs', data.builds[a.earlier.filter(({ role }) => role === 'build').length] ?? data.builds.at(-1));
  a.finish();
  return 'feat: discounts';
}

/**
 * `builds` is the source that each builder's call writes, and the last is repeated. `before` is a script of its own,
 * which runs first in every call. If it returns anything, that is the call's last message.
 */
export function pricing({ builds = [RIGHT], exam = EXAM_FILES, before, files, plan = planOf(TASK), ...rest } = {}) {
  return project({
    ...rest,
    plan,
    files: { 'specs/price.md': SPEC, ...files },
    config: { exam: true, ...rest.config },
    data: { builds, exam, ...rest.data },
    agent: `async (a, data) => {
      const said = await (${before ?? '() => {}'})(a, data);
      return said === undefined ? (${usualAgent.toString()})(a, data) : said;
    }`,
  });
}

export const rolesOf = (p) => p.calls().map(({ role }) => role);

/** `{ AC1: 'proven', ... }` for the first spec. */
export async function statusesOf(p) {
  const { specs } = await p.json('report');
  return Object.fromEntries(specs[0].criteria.map(({ id, status }) => [id, status]));
}
