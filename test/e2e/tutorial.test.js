import { expect, test } from 'vitest';
import { expectLines, transcriptsIn } from '../docs/transcripts.js';
import { project } from '../support/project.js';
import { scratch } from '../support/scratch.js';
import { snapshot } from '../support/snapshot.js';

test("it shows a false claim rejected and an exam's finding fixed, with no installed engine and none of the user's settings", async () => {
  const p = project({ env: { TMPDIR: scratch(), VRALPHY_ENGINE: 'codex', VRALPHY_PUSH: 'true' } });
  const before = snapshot(p);
  const run = await p.run('tutorial');
  expect(run.code, run.output).toBe(0);
  expect(run.stdout).toContain('scripted stand-in, not a model');
  for (const { lines } of transcriptsIn('README.md')) expectLines(run, lines);
  expect(p.calls()).toEqual([]);
  expect(snapshot(p)).toEqual(before);
});
