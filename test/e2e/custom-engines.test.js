import { expect, test } from 'vitest';
import { exits, filesOf } from '../support/checkout.js';
import { listing } from '../support/listing.js';
import { PLAN, planOf, project } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';

const TOOL = `#!/bin/sh
echo "$*" >> "$FAKE_ENGINE_DIR/calls"
case $VRALPHY_ROLE in
  plan) echo stray > stray.txt; echo '- [ ] Write the file' > "$VRALPHY_PLAN_FILE" ;;
  build) echo x > work.txt; sed -i.old 's/\\[ \\]/[x]/' "$VRALPHY_PLAN_FILE"; rm "$VRALPHY_PLAN_FILE.old"; echo 'feat: write the file' ;;
  review) echo stray > stray.txt; echo '{"verdict": "accept", "reason": "Fine."}' ;;
  init) printf '# Guide\\n\\nRun the tool.\\n' ;;
  spec) printf '# Login\\n\\n- AC1: It works\\n' ;;
esac
`;

function withTool(options) {
  const p = project(options);
  writeFiles(p.bin, { tool: TOOL });
  return p;
}

test("an engine from the config drafts, plans and builds, and the sandbox holds it to a plan's access", async () => {
  const config = { engine: 'mine', engines: { Mine: 'tool --model {model} -p "$(cat {promptFile})"' } };
  const p = withTool({ plan: null, agent: null, config, files: { 'notes.txt': 'Log in.' } });
  expect((await p.run('spec login --from notes.txt')).stdout).toContain('1 acceptance criterion');
  const { checks } = await listing(p, 'doctor --check sandbox --check engines');
  expect(checks[0].detail).toContain('mine (runs tool --model');

  await p.run('plan 1');
  expect(p.read(PLAN)).toContain('T1 Write the file');
  if (checks[1].status === 'ok') expect(p.exists('stray.txt')).toBe(false);
  expect((await p.run('build')).code).toBe(0);
  expect(p.git('log', '-1', '--format=%s')).toBe('feat: write the file');
});

test.each(['./my-tool', `A=1 '../my tool' < {promptFile}`])(
  '%s builds, though no commit has the program',
  async (mine) => {
    const p = project({ agent: null, config: { engine: 'mine', engines: { mine } } });
    p.write({ 'my-tool': TOOL, '../my tool': TOOL });
    await exits(p, 0);
    expect(filesOf(p)).toEqual([PLAN, 'work.txt']);
  },
);

test('one takes over during a usage limit', async () => {
  const p = withTool({
    plan: planOf('One'),
    config: { engines: { mine: 'tool {model}' }, fallback: ['mine/small'] },
    agent: (a) => a.fail('rate_limit', "You've hit your limit", { api_error: 'usage_limit_reached' }),
  });
  expect((await p.run('build')).output).toContain('Moving on to mine/small');
  expect(p.landed()).toEqual(['T1']);
});

test('one writes the guide, and one reviews without being able to write', async () => {
  const p = withTool({ config: { engines: { mine: 'tool' }, review: 'always', reviewEngine: 'mine' } });
  await p.run('init --engine mine');
  expect(p.read('.vralphy/AGENTS.md')).toContain('Run the tool.');
  await p.run('build');
  const journal = await p.journal();
  expect(journal.find(({ type }) => type === 'reviewed')).toMatchObject({ accepted: true });
  if (journal[0].header.sandbox.on) expect(p.exists('stray.txt')).toBe(false);
});

test('they are listed without being run, and mistakes are refused by line', async () => {
  const p = withTool({ config: { engines: { mine: 'tool' } } });
  expect((await p.json('engines')).engines.slice(3)).toMatchObject([
    { name: 'cursor', installed: false, note: expect.stringContaining('never run') },
    { name: 'mine', installed: true, version: null },
  ]);
  expect(await p.run('build --engine mine --max-tokens 1m')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('mine does not report tokens'),
  });
  expect(p.exists('../fake/calls')).toBe(false);
  for (const [line, advice] of [
    ['"engine": "mien"', 'cursor, mine.'],
    ['"fallback": [{"engine": "x"}]', 'cursor, mine.'],
  ]) {
    p.write({ '.vralphy/config.json': `{"engines": {"mine": "tool"},\n${line}}` });
    expect(await p.run('build')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(`config.json:2: .*\n.*${advice}`),
    });
  }
  p.write({ '.vralphy/config.json': '{"engines": {\n"mine": "tool {promt}"}}' });
  expect((await p.run('build')).stderr).toMatch(/config.json:2: .*\n.*\{prompt\} is/);
});

test('one that only ever fails has started as far as run can tell, and ends a build with nothing parked', async () => {
  const plan = planOf('One', 'Two', 'Three', 'Four', 'Five');
  const p = project({ plan, config: { engine: 'mine', engines: { mine: 'tool' } } });
  const failWith = (code) =>
    writeFiles(p.bin, { tool: `#!/bin/sh\n[ $VRALPHY_ROLE = run ] || echo Tool 1.0; echo oops >&2; exit ${code}\n` });
  const run = async () => (await p.run('run -p Go -n 4 --on-error continue --retry-base 0.01')).output;
  failWith(127);
  expect(await run()).toContain('could not start');
  failWith(1);
  expect(await run()).toContain('failed in the last iteration');
  expect(await p.run('build')).toMatchObject({ code: 1, output: expect.stringMatching(/could not start[^]*oops/) });
  expect(p.read(PLAN)).toBe(plan);
});
