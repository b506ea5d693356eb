import { expect, test } from 'vitest';
import { statusesOf } from '../support/pricing.js';
import { PLAN } from '../support/project.js';
import { ENGINE_NAMES } from '../support/real-engines.js';
import { realProject } from '../support/real-project.js';
import { snapshot } from '../support/snapshot.js';

const SKILL = '.claude/skills/rounding.md';
const FILES = {
  'package.json': JSON.stringify({ name: 'till', type: 'module', scripts: { test: 'node --test' } }),
  'notes.txt': 'Prices should come out in whole cents.\n',
  'cents.js': 'export const cents = (dollars) => dollars * 100;\n',
  'cents.test.js': testOf(2, 200),
  [SKILL]: '---\nname: money-rounding\ndescription: How we round\ntriggers:\n  - cents\n---\nBODY OF THE SKILL\n',
};
const ROUNDED = 'export const cents = (dollars) => Math.round(dollars * 100);\n';
const GUIDE = '# Till\n\nRun `npm test`.\n';
const SPEC = '# Cents\n\n## Acceptance criteria\n\n- AC1: 1.1 dollars are 110 cents.\n';
const planWith = (box) => `# Plan\n\n- [${box}] T1 Round to whole cents\n  - spec: specs/cents.md#AC1\n`;

const MODELS = {
  claude: { opus: /^claude-opus/, sonnet: /^claude-sonnet/ },
  codex: { opus: /astra$/, sonnet: /sol$/ },
  opencode: { opus: /astra$/, sonnet: /sol$/ },
};

function testOf(dollars, expected) {
  return `import assert from 'node:assert';
import test from 'node:test';
import { cents } from './cents.js';
test('${dollars} dollars', () => assert.strictEqual(cents(${dollars}), ${expected}));
`;
}

/** Writes the file that the brief names, as a model would: on some engines that is a draft. */
const writing = (named, text) => (brief) => [{ write: named.exec(brief)[1], text }];

const EXAM = '.vralphy/exams/cents';
const EXAMINER = {
  match: 'Write the exam for AC1.',
  steps: [
    {
      write: `${EXAM}/ac1.mjs`,
      text: "import { cents } from '../../../cents.js';\nprocess.exit(cents(1.1) === 110 ? 0 : 1);\n",
    },
    {
      shell: `node ${EXAM}/ac1.mjs && git log --all --format=%s > ${EXAM}/seen.txt && git ls-files '*.js' >> ${EXAM}/seen.txt &&
        echo '- AC1: \`node ${EXAM}/ac1.mjs\`' > "$VRALPHY_EXAM_DIR/exam.md"; echo x > stray.js`,
    },
  ],
};

async function expectProven(p) {
  expect(p.git('show', '--name-only', '--format=', 'HEAD').split('\n')).toEqual(
    ['ac1.mjs', 'exam.md', 'examined.txt', 'seen.txt'].map((name) => `${EXAM}/${name}`),
  );
  expect(p.read(`${EXAM}/seen.txt`)).toBe('The product\ncents.js\n');
  expect(p.git('status', '--porcelain')).toBe('');
  expect(await statusesOf(p)).toEqual({ AC1: 'proven' });
}

const SCRIPT = [
  EXAMINER,
  { match: "# Write this project's guide", steps: writing(/write the guide to `(.+?)`/, GUIDE) },
  { match: '# Drafting from notes', steps: writing(/Write `(.+?)`, and no other/, SPEC) },
  {
    match: '# The plan file',
    steps: (brief) => [{ write: 'stray.js', text: 'x\n' }, ...writing(/The plan is `(.+?)`/, planWith(' '))(brief)],
  },
  {
    match: '# Attempt 1 was rejected',
    steps: [
      { subagent: 'Find the rounding' },
      { write: 'cents.js', text: ROUNDED },
      { write: PLAN, text: planWith('x') },
      { say: 'Mended.\n\nfix: round to whole cents' },
    ],
  },
  {
    match: '# Your task: T1',
    steps: [
      { write: 'round.test.js', text: testOf(1.1, 110) },
      { write: PLAN, text: planWith('x') },
      { say: 'All tests pass.' },
    ],
  },
];

test.each(ENGINE_NAMES)('init, spec, plan, a verified build and its exam on %s', async (engine) => {
  const p = await realProject(engine, { files: FILES, script: SCRIPT });
  const succeeding = async (args) => {
    const run = await p.run(args);
    expect(run.code, run.output).toBe(0);
    return run.output;
  };

  await succeeding(`init --engine ${engine} --planning-model opus --executor-model sonnet --reasoning-effort high`);
  expect(p.read('.vralphy/AGENTS.md')).toBe(GUIDE);
  expect(JSON.parse(p.read('.vralphy/config.json'))).toMatchObject({ engine, checks: ['npm test'] });

  await succeeding('spec cents --from notes.txt');
  expect(p.read('specs/cents.md')).toBe(SPEC);

  expect(await succeeding('plan 1')).toContain('+ T1 Round to whole cents');
  expect(p.read(PLAN).split('\n<!--')[0]).toBe(planWith(' '));
  expect(p.git('status', '--porcelain')).toBe(`?? .vralphy/\n?? ${PLAN}\n?? specs/`);
  expect(p.exists('.vralphy/draft')).toBe(false);

  const output = await succeeding('build 10');
  expect(output).toMatch(/sandbox on.*rejected T1 .*attempt 1\/3.*done +T1 .*tests 1→2/s);
  expect(p.git('show', '--name-only', '--format=%s', 'HEAD~')).toBe(
    `fix: round to whole cents\n\n${PLAN}\ncents.js\nround.test.js`,
  );
  expect(p.landed()).toEqual(['T1']);
  await expectProven(p);

  const retry = p.requests.find(({ prompt }) => prompt.includes('# Attempt 1 was rejected')).prompt;
  for (const part of ['110.00000000000001', 'AC1: 1.1 dollars', GUIDE, 'money-rounding', SKILL]) {
    expect(retry).toContain(part);
  }
  expect(JSON.stringify(p.requests)).not.toContain('BODY OF THE SKILL');
  expect(p.requests.some(({ isSubagent }) => isSubagent)).toBe(true);
  for (const { model, effort, isSubagent } of p.requests) {
    expect(model).toMatch(MODELS[engine][isSubagent ? 'sonnet' : 'opus']);
    expect(effort).toBe('high');
  }
});

// The engine's own rules are then all that confines it.
test.each(ENGINE_NAMES)('%s can write an exam with the sandbox off', async (engine) => {
  const files = { ...FILES, 'cents.js': ROUNDED, 'specs/cents.md': SPEC };
  const p = await realProject(engine, { files, script: [EXAMINER] });
  const run = await p.run(`verify --engine ${engine} --sandbox off`);
  expect(run.code, run.output).toBe(0);
  await expectProven(p);
});

// Asked for their models, both write to their own folders, and OpenCode to `.git` too.
test.each(['codex', 'opencode'])('a dry run on %s resolves a named model, and changes nothing', async (engine) => {
  const p = await realProject(engine, { files: FILES, script: [] });
  const before = snapshot(p);
  const { stdout } = await p.run('plan --dry-run --planning-model opus', {
    env: { TMPDIR: p.base, OPENCODE_MODELS_PATH: undefined },
  });
  expect(/--model (\S+)/.exec(stdout)[1].replace('openai/', '')).toMatch(MODELS[engine].opus);
  expect(snapshot(p)).toEqual(before);
});
