import { loadSetup } from '../../config/setup.ts';
import { EXIT, UserError } from '../../errors.ts';
import { validateHooks } from '../../run/hooks/validate.ts';
import { say, sayJson, table } from '../terminal/say.ts';
import type { Handler } from './define.ts';
import { sessionOf } from './session.ts';

export const validateCommand: Handler = async (invoked) => {
  const { json } = invoked.flags;
  try {
    const setup = loadSetup(sessionOf(invoked));
    const hooks = await validateHooks(setup);
    const ok = hooks.every(({ problem }) => problem === null);
    const rows = hooks.map(({ point, onFailure, name, problem }) =>
      problem ? ['problem', point, onFailure, `${name}\n${problem}`] : ['ok', point, onFailure, name],
    );
    if (json) sayJson({ ok, hooks, errors: [] });
    else say('result', table(rows) || 'There are no hooks. They go under "hooks" in the config.');
    return ok ? EXIT.ok : EXIT.usage;
  } catch (error) {
    if (json && error instanceof UserError)
      sayJson({ ok: false, hooks: [], errors: [`${error.message} ${error.fix}`] });
    throw error;
  }
};
