import { type Diagnosis, diagnose } from '../../app/doctor.ts';
import { EXIT } from '../../errors.ts';
import { say, sayJson, table } from '../terminal/say.ts';
import type { Handler } from './program.ts';
import { sessionOf } from './session.ts';

export const doctorCommand: Handler = async (invoked) => {
  const { json, strict, check = [] } = invoked.flags;
  const checks: Diagnosis[] = [];
  for await (const diagnosis of diagnose(sessionOf(invoked), check)) {
    checks.push(diagnosis);
    const { status, name, detail, fix } = diagnosis;
    if (!json) say('result', table([[status.padEnd(7), name.padEnd(9), fix ? `${detail}\n${fix}` : detail]]));
  }
  const ok = checks.every(({ status }) => status !== 'problem' && !(strict && status === 'warning'));
  if (json) sayJson({ ok, checks });
  return ok ? EXIT.ok : EXIT.failed;
};
