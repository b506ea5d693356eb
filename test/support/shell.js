import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, inject, onTestFinished } from 'vitest';
import { scratch } from './scratch.js';

/** An interactive `sh` with job control, on a tmux server of its own. `$CLI` is vralphy. */
export function inShell({ root, env }) {
  const socket = join(scratch(), 'tmux');
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-S', socket, '-f', '/dev/null', ...words], {
      cwd: root,
      env: { ...env, SHELL: '/bin/sh', CLI: inject('cli') },
      encoding: 'utf8',
    });
  tmux('new-session', '-d', '-x', '100', '-y', '50', 'exec sh -i');
  onTestFinished(() => void tmux('kill-server'));
  return {
    type: (line) => tmux('send-keys', '-l', `${line}\n`),
    press: (key) => tmux('send-keys', key),
    sees: (expected) => expect.poll(() => tmux('capture-pane', '-p', '-J', '-S', '-')).toMatch(expected),
  };
}
