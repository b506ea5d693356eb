import { engineVersion } from '../../../engines/registry.ts';
import { EXIT, UserError } from '../../../errors.ts';
import { engineContext, preflightEngines, resolveEngines, resolveReviewEngine } from '../../../run/agents/engines.ts';
import { type DoctorContext, type Finding, ok, warning } from './finding.ts';

export async function diagnoseEngines({ setup, warnings }: DoctorContext): Promise<Finding> {
  const reviewer = await resolveReviewEngine(setup());
  const resolvedEngines = [...(await resolveEngines(setup())), ...(reviewer ? [reviewer] : [])];
  await preflightEngines(resolvedEngines, setup());
  const place = engineContext(setup());
  const details = [...new Set(resolvedEngines.map(({ engine }) => engine))].map(async (engine) => {
    const [version, login] = await Promise.all([engineVersion(engine, place), engine.loginState(place)]);
    if (login.state === 'out')
      throw new UserError(`${engine.name}: ${login.detail}.`, `Run: ${engine.login}`, EXIT.failed);
    return `${engine.name} ${version ?? `(${engine.note ?? 'version unknown'})`}, ${login.detail}`;
  });
  const [detail, found] = [(await Promise.all(details)).join('\n'), warnings()];
  return found.length > 0 ? warning([detail, ...found].join('\n'), null) : ok(detail);
}
