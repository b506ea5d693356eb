// A few of the benchmark's cases, each through its language's real toolchain. `npm run bench -- hollow` runs them all.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { missingFor, PROJECTS, toolchainEnv } from '../../../bench/challenge/cases/index.js';
import { challengeCase } from '../../../bench/challenge/folder.js';
import { challenge } from '../../../src/checks/challenge/challenge.ts';
import { runCheck } from '../../../src/checks/run-check.ts';
import { scratch } from '../../support/scratch.js';

const CASES = [
  ['javascript', 'no code, and a constant', 'hollow'],
  ['javascript', 'a throw, and an empty file', 'hollow'],
  ['javascript', 'searches the source', 'hollow'],
  ['javascript', 'tests its own copy', 'hollow'],
  ['javascript', 'searches for what is gone', 'unjudged'],
  ['javascript', 'typeof the result', 'unjudged'],
  ['javascript', 'calls, and asserts nothing', 'unjudged'],
  ['javascript', 'searches a stylesheet', 'unjudged'],
  ['javascript', 'fails every other time', 'unjudged'],
  ['javascript', 'an old test fails for a new signature', 'unjudged'],
  ['javascript', 'a shell script', 'tested'],
  ['typescript', 'behind a type check', 'tested'],
  ['python', 'patches the code', 'hollow'],
  ['python', 'a new decorator on an old function', 'tested'],
  ['python', 'unittest', 'tested'],
  ['go', 'a check that matches no test', 'unjudged'],
  ['go', 'a function that moved as it changed', 'tested'],
  ['rust', 'inline, with warnings denied', 'tested'],
  ['rust', 'a new field and a new variant', 'tested'],
  ['java', 'a changed method, whose helper was removed', 'tested'],
];

const env = toolchainEnv();
for (const [language, name, verdict] of CASES) {
  const project = PROJECTS[language];
  const missing = missingFor(project, env);
  const needs = missing.length > 0 ? ` (needs ${missing.join(', ')})` : '';
  test.skipIf(needs)(`${language}: ${name} is ${verdict}${needs}`, async () => {
    const task = project.hollow[name] ?? project.sound[name];
    const result = await challengeCase({ challenge, runCheck }, join(scratch(), 'project'), env, project, task);
    expect(result.verdict, result.why).toBe(verdict);
    expect(result.runs).toBeLessThanOrEqual(3);
  });
}
