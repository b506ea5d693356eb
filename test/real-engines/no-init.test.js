// The two ways in that need no `init`. In both the plan lies where agents may otherwise not write.
import { describe, expect, test } from 'vitest';
import { changes, exits, filesOf } from '../support/checkout.js';
import { ENGINE_NAMES } from '../support/real-engines.js';
import { realProject } from '../support/real-project.js';

const LIST = 'specs/001-greet/tasks.md';
const SPEC = 'specs/001-greet/spec.md';
const TASKS = '## Phase 1\n\n- [ ] T001 Greet (FR-001)\n- [ ] T002 Say goodbye\n';
const FILES = { 'package.json': '{"scripts":{"test":"test ! -f broken"}}' };

describe.each(ENGINE_NAMES)('%s', (engine) => {
  test("ticks a group in spec-kit's list, and cannot write the spec beside it", async () => {
    const steps = [
      { write: 'one.txt', text: '1' },
      { shell: `echo mine >> ${SPEC}; sed -i 's/\\[ \\]/[x]/; $a\\  - doubt: untried' ${LIST}` },
    ];
    const files = { ...FILES, [LIST]: TASKS, [SPEC]: '- **FR-001**: It MUST greet.\n' };
    const p = await realProject(engine, { files, script: [{ match: '# Your tasks: T001, T002', steps }] });
    const run = await exits(p, 0, `build --plan ${LIST} --engine ${engine} --no-exam`);
    expect([p.landed(), filesOf(p), changes(p)]).toEqual([['T001', 'T002'], ['one.txt', LIST], '']);
    expect([p.read(LIST), run.stdout]).toEqual([TASKS.replaceAll('[ ]', '[x]'), expect.stringContaining('untried')]);
  });

  test('makes a fix', async () => {
    const steps = [{ write: 'one.txt', text: '1' }, { shell: `sed -i 's/\\[ \\]/[x]/' "$VRALPHY_PLAN_FILE"` }];
    const p = await realProject(engine, { files: FILES, script: [{ match: '# Your task: T1', steps }] });
    await exits(p, 0, ['fix', 'Add one', '--engine', engine]);
    expect([filesOf(p), changes(p), p.exists('.vralphy')]).toEqual([['one.txt'], '', false]);
  });
});
