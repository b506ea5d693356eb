// Shared helpers. bump always runs in a scratch folder, never in this project.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

const bin = path.resolve('bin/bump.js');
const data = process.env.VRALPHY_EXAM_DATA || os.tmpdir();
const show = JSON.stringify;

export const pkg = (version) => `{\n  "name": "demo",\n  "version": "${version}"\n}\n`;
export const notes = '# Changelog\n\n## Unreleased\n\n- New\n\n## 0.0.1 - 2020-01-01\n\n- Old\n';

// Makes a folder that holds these files, as { name: text }.
export function folder(files) {
  const dir = fs.mkdtempSync(path.resolve(data, 'case-'));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), text);
  }
  return dir;
}

function contents(dir) {
  const files = {};
  for (const name of fs.readdirSync(dir, { recursive: true }).sort()) {
    const file = path.join(dir, name);
    files[name] = fs.statSync(file).isFile() ? fs.readFileSync(file, 'utf8') : '(folder)';
  }
  return files;
}

// Runs bump in the folder. Each check on the result reports a failure and carries on.
export function bump(dir, args, env = {}) {
  const before = contents(dir);
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], {
    cwd: dir,
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  const after = contents(dir);
  const run = {
    after,
    check(what, expected, got, ok = isDeepStrictEqual(got, expected)) {
      if (!ok) {
        console.log(`Ran: bump with ${show(args)}, env ${show(env)}, in a folder with ${show(before)}`);
        console.log(`Expected ${what}: ${show(expected)}\nGot: ${show(got)}`);
        console.log(`(exit ${status}, stdout ${show(stdout)}, stderr ${show(stderr)})\n`);
        process.exitCode = 1;
      }
      return run;
    },
    exits: (code) => run.check('exit code', code, status),
    prints: (version) =>
      run.check('stdout to show', version, stdout, (stdout.match(/\d+(\.\d+)+/g) ?? []).includes(version)),
    writes: (version, file = 'package.json') =>
      run.check(`version in ${file}`, version, after[file] && JSON.parse(after[file]).version),
    complains: () => run.check('on stderr', 'a message', stderr, stderr.trim() !== ''),
    changesNothing() {
      for (const name of Object.keys({ ...before, ...after })) {
        run.check(`${name} to stay as it was`, before[name], after[name]);
      }
      return run;
    },
  };
  return run;
}
