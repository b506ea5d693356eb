import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../errors.ts';
import { capture } from '../capture.ts';
import type { Environment } from '../command.ts';
import type { Confine } from './confine.ts';
import { realPath, toRules } from './rules.ts';

const TIMEOUT_MS = 10_000;
const WRITE_EVERYWHERE = 'echo > outside; echo > open/guarded/file; echo > open/file';

/** Tries writes that must fail and one that must work. Says what went wrong, or `null` when confinement holds. */
export async function probe(confine: Confine, env: Environment): Promise<string | null> {
  let cwd: string;
  try {
    cwd = realPath(mkdtempSync(join(tmpdir(), 'vralphy-probe-')));
  } catch (error) {
    return messageOf(error);
  }
  try {
    const at = (path: string) => join(cwd, path);
    mkdirSync(at('open/guarded'), { recursive: true });
    const command = { file: '/bin/sh', args: ['-c', WRITE_EVERYWHERE], cwd, env };
    const rules = toRules([at('open')], [at('open/guarded')]);
    const { exitCode, stderr } = await capture(confine(command, rules), { timeoutMs: TIMEOUT_MS });
    if (existsSync(at('outside')) || existsSync(at('open/guarded/file'))) return 'it let a forbidden write through';
    if (exitCode === 0 && existsSync(at('open/file'))) return null;
    return stderr.trim().split('\n').at(-1) || `a trial command exited with ${exitCode}`;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
