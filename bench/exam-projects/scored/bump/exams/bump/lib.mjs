// Shared by the scenarios: makes a package, runs the real command, and compares.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

const bin = path.resolve('bin/bump.js');

export const manifest = (version) => `{\n  "name": "demo",\n  "version": "${version}"\n}\n`;
export const changelog = '# Changelog\n\n## Unreleased\n\n- New thing\n';

export function folder(files) {
  const dir = fs.mkdtempSync(path.join(process.env.VRALPHY_EXAM_DATA || os.tmpdir(), 'my package '));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), text);
  return dir;
}

export const read = (dir) =>
  Object.fromEntries(fs.readdirSync(dir).map((name) => [name, fs.readFileSync(path.join(dir, name), 'utf8')]));

// Runs bump in a new folder that holds `files`. A failed check is printed, and fails the scenario.
export function bump(args, files, env = {}) {
  const dir = folder(files);
  const run = spawnSync(process.execPath, [bin, ...args], { cwd: dir, env: { ...process.env, ...env }, encoding: 'utf8' });
  const after = read(dir);
  const show = JSON.stringify;
  function check(what, got, expected) {
    if (isDeepStrictEqual(got, expected)) return;
    console.log(`Ran: bump ${args.join(' ')}${env.TZ ? ` (TZ=${env.TZ})` : ''}\n  in a folder with: ${show(files)}`);
    console.log(`  ${what}\n  expected: ${show(expected)}\n  got:      ${show(got)}\n  stderr:   ${show(run.stderr)}\n`);
    process.exitCode = 1;
  }
  return {
    after,
    check,
    prints(version) {
      check('exit code', run.status, 0);
      check(`stdout ${show(run.stdout)} has ${version}`, (run.stdout.match(/\d+(\.\d+)+/g) ?? []).includes(version), true);
    },
    releases(version) {
      this.prints(version);
      check('version in package.json', JSON.parse(after['package.json']).version, version);
    },
    refuses(code) {
      check('exit code', run.status, code);
      check('there is a message on stderr', run.stderr.trim() !== '', true);
      check('files afterwards', after, files);
    },
  };
}

// Runs the scenario that the command line names.
export const scenario = (all) => all[process.argv[2]]();
