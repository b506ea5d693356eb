// No Mac is at hand. vralphy is told that it runs on one, and gets a `sandbox-exec` that only records its arguments.

import { mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, inject, test } from 'vitest';
import { findProgram } from '../../src/system/which.ts';
import { lastingFolder } from '../support/night.js';
import { project, SYSTEM_PATH } from '../support/project.js';
import { writeFiles } from '../support/scratch.js';
import { permissionsOf } from '../support/seatbelt.js';

const bwrap = findProgram('bwrap', { PATH: SYSTEM_PATH });

/** It enforces nothing, so it answers the trial of the sandbox as a real one would. */
const SANDBOX_EXEC = `#!/bin/sh
printf '%s\\0' "$@" > "$FAKE_ENGINE_DIR/../profiles/$$"
while [ "$1" = -D ]; do shift 2; done
shift 2
case $3 in 'echo > outside'*) echo > open/file; exit ;; esac
exec "$@"
`;

/** Runs the command line in a mount namespace whose /usr/bin has that program too. */
function runAsOnMac(p, ...args) {
  const [real, bin] = ['real', 'usr-bin'].map((name) => join(p.base, name));
  for (const folder of [real, join(p.base, 'profiles')]) mkdirSync(folder);
  writeFiles(p.base, {
    'usr-bin/sandbox-exec': SANDBOX_EXEC,
    'darwin.cjs': "Object.defineProperty(process, 'platform', { value: 'darwin' });",
  });
  for (const entry of readdirSync('/usr/bin', { withFileTypes: true })) {
    const target = entry.isSymbolicLink() ? readlinkSync(join('/usr/bin', entry.name)) : join(real, entry.name);
    symlinkSync(resolve('/usr/bin', target), join(bin, entry.name));
  }
  const mounts = ['--dev-bind', '/', '/', '--bind', '/usr/bin', real, '--bind', bin, '/usr/bin'];
  const command = [process.execPath, '--require', join(p.base, 'darwin.cjs'), inject('cli'), ...args];
  return execa(bwrap, [...mounts, ...command], { cwd: p.root, env: p.env, extendEnv: false, reject: false, all: true });
}

test.runIf(bwrap)("a build lands, and only the engine's profile lets a token be stored in the keychain", async () => {
  const home = lastingFolder();
  const p = project({
    env: { HOME: home },
    git: false,
  });
  writeFiles(home, {
    '.gitconfig': readFileSync(join(p.home, '.gitconfig'), 'utf8'),
    'Library/Keychains/login.keychain-db': '',
    '.ssh/id_ed25519': 'key',
    '.kube/config': 'token',
  });
  p.git('init');
  p.commit();
  const run = await runAsOnMac(p, 'build');
  expect(run.exitCode, run.all).toBe(0);
  expect(run.all).toContain('sandbox on');
  expect(p.landed()).toEqual(['T1']);

  const profiles = readdirSync(join(p.base, 'profiles')).map((name) =>
    readFileSync(join(p.base, 'profiles', name), 'utf8').split('\0'),
  );
  const [engine, check] = ['claude', 'cat broken'].map((word) =>
    permissionsOf(profiles.find((args) => args.slice(args.indexOf('-p') + 2).some((arg) => arg.includes(word)))),
  );
  const keychain = join(home, 'Library/Keychains/login.keychain-db.sb-1');
  expect([engine('file-write-create', keychain), check('file-write-create', keychain)]).toEqual([true, false]);
  for (const allows of [engine, check]) {
    expect(allows('process-exec', '/bin/ps')).toBe('no-sandbox');
    expect(allows('file-write-data', join(home, 'Library/Caches/go-build/a'))).toBe(true);
    expect(allows('file-write-data', '/var/folders/ab/T/a')).toBe(true);
    expect(allows('file-write-data', join(home, '.zshrc'))).toBe(false);
    expect(allows('file-write-data', p.path('.git/hooks/pre-commit'))).toBe(false);
    expect(allows('file-write-unlink', p.path('.git'))).toBe(false);
    expect(allows('file-write-unlink', p.path('.git/objects/ab/tmp'))).toBe(true);
    expect(allows('file-read-data', join(home, '.ssh/id_ed25519'))).toBe(false);
    expect(allows('file-read-data', join(home, '.kube/config'))).toBe(false);
    expect(allows('file-read-metadata', join(home, '.kube'))).toBe(true);
  }
});
