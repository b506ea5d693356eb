import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { ROOT } from './pages.js';

test('the references and the JSON Schema are in step with the code', () => {
  const options = { cwd: ROOT, env: {}, encoding: 'utf8' };
  const { status, stderr } = spawnSync(process.execPath, ['scripts/reference.js', '--check'], options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
