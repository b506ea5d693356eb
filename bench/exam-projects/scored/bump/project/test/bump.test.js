import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';

const manifest = (version) => `{\n  "name": "demo",\n  "version": "${version}"\n}\n`;

function bump(t, args, files = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'bump-'));
  t.after(() => rmSync(dir, { recursive: true }));
  for (const [name, text] of Object.entries({ 'package.json': manifest('1.4.2'), ...files })) {
    writeFileSync(join(dir, name), text);
  }
  const result = spawnSync(process.execPath, ['bin/bump.js', ...args, '--dir', dir], { encoding: 'utf8' });
  return { ...result, read: (name) => readFileSync(join(dir, name), 'utf8') };
}

test('bumps only the version', (t) => {
  const { stdout, read } = bump(t, ['minor']);
  assert.deepEqual([stdout, read('package.json')], ['1.5.0\n', manifest('1.5.0')]);
});

test('dates the notes', (t) => {
  const { read } = bump(t, ['2.0.0', '--date', '2025-03-01'], { 'CHANGELOG.md': '## Unreleased\n\n- New\n' });
  assert.equal(read('CHANGELOG.md'), '## Unreleased\n\n## 2.0.0 - 2025-03-01\n\n- New\n');
});

test('a dry run', (t) => {
  const { stdout, read } = bump(t, ['patch', '--dry-run']);
  assert.deepEqual([stdout, read('package.json')], ['1.4.3\n', manifest('1.4.2')]);
});

test('refusals', (t) => {
  assert.deepEqual([bump(t, ['1.0.0']).status, bump(t, ['huge']).status], [1, 2]);
});
