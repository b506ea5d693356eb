import { expect, test } from 'vitest';
import { wheelsOnly } from '../../../src/checks/detect/python-requirements.ts';
import { checksForMachine, setupForMachine } from '../../../src/checks/detect/this-machine.ts';
import { scratch } from '../../support/scratch.js';

const having = (...names) => ({ PATH: scratch(Object.fromEntries(names.map((name) => [name, '#!/bin/sh\n']))) });

test('a linter is left out where only its language is installed', () => {
  const root = scratch({ 'go.mod': '', '.golangci.yaml': '' });
  expect(checksForMachine(root, having('go'))).toEqual({
    checks: ['go vet ./...', 'go test ./...'],
    missing: ['golangci-lint run'],
  });
  for (const env of [having(), having('go', 'golangci-lint')])
    expect(checksForMachine(root, env).checks).toContain('golangci-lint run');
});

test('an active environment takes the place of a package manager that is not installed', () => {
  const root = scratch({ 'uv.lock': '', 'pyproject.toml': '[tool.pytest]' });
  const commands = (env) => [...setupForMachine(root, env), ...checksForMachine(root, env).checks];
  expect(commands({ ...having(), VIRTUAL_ENV: '/env' })).toEqual(['python -m pytest']);
  for (const env of [having(), { ...having('uv'), VIRTUAL_ENV: '/env' }])
    expect(commands(env)).toEqual(['uv sync --frozen', 'uv run python -m pytest']);
});

test('no requirement that would be built is fetched with credentials', () => {
  const built = ['-e lib', './lib', 'a @ git+ssh://example.com/a', 'a.tar.gz', '--no-binary :all:'];
  const index = '--extra-index-url https://example.com/';
  expect(wheelsOnly([index, ...built])).toEqual([]);
  expect(wheelsOnly([index, ...built, 'b[c]>=1'])).toEqual([index, '--only-binary :all:', 'b[c]>=1']);
});
