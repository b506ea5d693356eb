import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asUserError } from '../src/errors.ts';
import { readIfPresent } from '../src/system/files.ts';
import { scratch, writeFiles } from './support/scratch.js';

function refusal(act) {
  const root = scratch();
  writeFiles(root, { file: '', 'folder/a': '' });
  symlinkSync('loop', join(root, 'loop'));
  try {
    act((path) => join(root, path));
  } catch (error) {
    const known = asUserError(error);
    return known && [known.message.replaceAll(`${root}/`, ''), known.exitCode];
  }
}

test.each([
  [(at) => readIfPresent(at('folder')), 'folder is a folder, where a file is needed.', 2],
  [(at) => writeFileSync(at('file/a'), ''), 'The path file/a has a file where a folder is needed.', 2],
  [(at) => readFileSync(at('$&')), '$& does not exist.', 2],
  [(at) => mkdirSync(at('file')), 'file already exists.', 2],
  [(at) => readFileSync(at('loop')), 'The links in loop go round in a circle.', 2],
  [(at) => renameSync(at('file'), at('folder')), expect.stringContaining("'file' -> 'folder'"), 1],
])("the system's refusal of %s is put in plain words, with its path", (act, message, exitCode) => {
  expect(refusal(act)).toEqual([message, exitCode]);
});

test('any other error is a fault', () => {
  expect(refusal(() => JSON.parse(''))).toBe(null);
});
