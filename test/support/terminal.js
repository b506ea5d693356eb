import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { join as shellWords } from 'shlex';
import { expect, inject, onTestFinished } from 'vitest';
import { findProgram } from '../../src/system/which.ts';
import { scratch } from './scratch.js';

const TMUX = findProgram('tmux', process.env);
const ENDED = /^\[exit (\d+)\]$/m;

export const hasTmux = TMUX !== null;

/** Runs the CLI in a terminal of 80 columns, on a tmux server of its own. */
export function inTerminal({ root, env }, args, moreEnv = {}) {
  const socket = join(scratch(), 'tmux');
  const tmux = (...words) =>
    execFileSync(TMUX, ['-u', '-S', socket, '-f', '/dev/null', ...words], {
      cwd: root,
      env: { ...env, ...moreEnv, SHELL: '/bin/sh' },
      encoding: 'utf8',
    });
  const command = shellWords([process.execPath, inject('cli'), ...args.split(' ')]);
  // The shell outlives Ctrl+C, to show the exit code.
  tmux('new-session', '-d', '-x', '80', '-y', '40', `trap : INT; ${command}; printf '\\n[exit %s]\\n' $?; read _`);
  onTestFinished(() => void tmux('kill-server'));

  const screen = (...flags) => tmux('capture-pane', '-p', '-S', '-', ...flags).trimEnd();
  async function sees(expected) {
    await expect.poll(screen).toMatch(expected);
    return screen();
  }
  return {
    sees,
    /** With the escape codes of its colours. */
    coloured: () => screen('-e'),
    /** With each line that the terminal had to break joined again. */
    unbroken: () => screen('-J'),
    paste: (text) => tmux('set-buffer', text, ';', 'paste-buffer', '-p'),
    press: (...keys) => tmux('send-keys', ...keys),
    async answer(question, ...keys) {
      await sees(question);
      tmux('send-keys', ...keys, 'Enter');
    },
    async ended() {
      const text = await sees(ENDED);
      return { code: Number(ENDED.exec(text)[1]), text };
    },
  };
}
