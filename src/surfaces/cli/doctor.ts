import { EXIT } from '../../errors.ts';
import { type Diagnosis, diagnose } from '../../features/setup/doctor.ts';
import { say, sayJson, table } from '../terminal/say.ts';
import type { Handler } from './define.ts';
import { sessionOf } from './session.ts';

const DETAIL_COLUMN = 20;

export const doctorCommand: Handler = async (invoked) => {
  const { json, strict, check = [] } = invoked.flags;
  const checks: Diagnosis[] = [];
  for await (const diagnosis of diagnose(sessionOf(invoked), check)) {
    checks.push(diagnosis);
    const { status, name, detail, fix } = diagnosis;
    if (json) continue;
    say('result', table([[status.padEnd(7), name.padEnd(9), detail]]));
    // Left unbroken, so that a command in it can be copied.
    if (fix) say('result', fix.replace(/^/gm, ' '.repeat(DETAIL_COLUMN)));
  }
  const ok = checks.every(({ status }) => status !== 'problem' && !(strict && status === 'warning'));
  if (json) sayJson({ ok, checks });
  return ok ? EXIT.ok : EXIT.failed;
};
