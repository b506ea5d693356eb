import { expect, test } from 'vitest';
import { realProject } from '../support/real-project.js';

const HATS = `event_loop:
  starting_event: work.start
  required_events: [work.ours, work.theirs]
hats:
  maker:
    description: Emits in both ways
    triggers: [work.start]
    publishes: [work.ours, work.theirs, LOOP_COMPLETE]
`;
const COMMANDS = [
  'vralphy emit work.ours one',
  'ralph emit work.theirs two',
  'vralphy memory add "From inside"',
  'ralph tools task close "$(ralph tools task add Tidy --format quiet)"',
  "vralphy emit LOOP_COMPLETE - <<'END'\nIt's done\nEND",
];

// With vralphy's sandbox off, Codex uses its own.
test.each([
  ['claude', 'on'],
  ['opencode', 'on'],
  ['codex', 'on'],
  ['codex', 'off'],
])("events and lessons get out of %s, with vralphy's sandbox %s", async (engine, sandbox) => {
  const script = [{ steps: [{ shell: COMMANDS.join(' && ') }] }];
  const p = await realProject(engine, { files: { 'hats.yml': HATS }, script });
  const run = await p.run(`run -H hats.yml -p Go -n 1 --engine ${engine} --sandbox ${sandbox}`);
  expect(run.code, run.output).toBe(0);
  expect((await p.journal()).filter(({ type }) => type === 'emitted')).toMatchObject([
    { from: 'maker', topic: 'work.ours', payload: 'one' },
    { from: 'maker', topic: 'work.theirs', payload: 'two' },
    { from: 'maker', topic: 'LOOP_COMPLETE', payload: "It's done" },
  ]);
  expect(p.read('.vralphy/memories.md')).toContain('> From inside');
});
