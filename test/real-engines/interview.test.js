import { expect, test } from 'vitest';
import { ENGINE_NAMES } from '../support/real-engines.js';
import { realProject } from '../support/real-project.js';
import { hasTmux, inTerminal } from '../support/terminal.js';

const SPEC = '# Auth\n\n## Acceptance criteria\n\n- AC1: Five failed logins lock the account.\n';
const STEPS = [{ say: 'How many failed logins?' }, { write: 'specs/auth.md', text: SPEC }, { say: 'It is written.' }];

test.skipIf(!hasTmux).each(ENGINE_NAMES)('an interview in the session of %s ends in a spec', async (engine) => {
  const p = await realProject(engine, { script: [{ match: 'Interview me about "auth"', steps: STEPS }] });
  const terminal = inTerminal(p, 'spec auth');
  async function reply(text) {
    terminal.paste(text);
    await terminal.sees(text);
    terminal.press('Enter');
  }

  await terminal.sees('How many failed logins?');
  await reply('Five in a row');
  await terminal.sees('It is written.');
  await reply('/exit');

  const { code, text } = await terminal.ended();
  expect(code, text).toBe(0);
  expect(text).toContain('Wrote specs/auth.md, with 1 acceptance criterion.');
  expect(p.read('specs/auth.md')).toBe(SPEC);
  expect(p.git('status', '--porcelain', '-uall')).toBe('?? specs/auth.md');
  const sent = JSON.stringify(p.requests.at(-1).body);
  expect(sent).toContain('A person is here to answer');
  expect(sent).toContain('Five in a row');
});
