import { readFileSync, statSync } from 'node:fs';
import type { CwdAndEnv } from '../../config/session.ts';
import { bestEffort, UserError } from '../../errors.ts';
import { allRuns } from '../../journal/find-runs.ts';
import { isFileOfRun } from '../../journal/runs.ts';

/** How each kind of file begins, in hexadecimal. SVG is left out, since it can hold a script. */
const SIGNATURES = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  'image/gif': /^474946383[79]61/,
  'image/webp': /^52494646.{8}57454250/,
};

export interface Picture {
  mimeType: string;
  bytes: Buffer<ArrayBuffer>;
}

/** A picture that a scenario or an examiner left. Agents choose its name, so its type is read from its content. */
export function readPicture(where: CwdAndEnv, path: string, mostMegabytes: number): Picture {
  const size =
    allRuns(where).some((run) => bestEffort(() => isFileOfRun(run, path))) && bestEffort(() => statSync(path).size);
  if (typeof size !== 'number')
    throw new UserError('That is not a file in the folder of a run that is kept.', 'Name a picture of a criterion.');
  if (size > mostMegabytes * 1e6)
    throw new UserError(`That picture is larger than ${mostMegabytes} MB.`, `Open it yourself: ${path}`);
  const bytes = readFileSync(path);
  const start = bytes.toString('hex', 0, 12);
  const [mimeType] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (!mimeType) throw new UserError('That is not a PNG, JPEG, GIF or WebP picture.', 'Only those are shown.');
  return { mimeType, bytes };
}
