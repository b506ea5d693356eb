import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../errors.ts';
import { capture } from '../capture.ts';
import type { Environment } from '../command.ts';
import { withTempFolder } from '../files.ts';
import type { Confine } from './confine.ts';
import { realPath, toRules } from './rules.ts';

const TIMEOUT_MS = 10_000;
const WRITE_EVERYWHERE = 'echo > outside; echo > open/guarded/file; echo > open/file';

/** Tries writes that must fail and one that must work. Says what went wrong, or `null` when confinement holds. */
export function probe(confine: Confine, env: Environment): Promise<string | null> {
  return withTempFolder(async (folder) => {
    const cwd = realPath(folder);
    const at = (path: string) => join(cwd, path);
    mkdirSync(at('open/guarded'), { recursive: true });
    const command = { file: '/bin/sh', args: ['-c', WRITE_EVERYWHERE], cwd, env };
    const rules = toRules([at('open')], [cwd, at('open/guarded')]);
    const { exitCode, stderr } = await capture(confine(command, rules), { timeoutMs: TIMEOUT_MS });
    if (existsSync(at('outside')) || existsSync(at('open/guarded/file'))) return 'it let a forbidden write through';
    if (exitCode === 0 && existsSync(at('open/file'))) return null;
    return stderr.trim().split('\n').at(-1) || `a trial command exited with ${exitCode}`;
  }).catch(messageOf);
}
