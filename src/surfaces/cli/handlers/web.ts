import { once } from 'node:events';
import { UserError } from '../../../errors.ts';
import { say } from '../../terminal/say.ts';
import { serveDashboard } from '../../web/server.ts';
import type { Handler } from '../context.ts';
import { sessionOf } from './session.ts';

const HIGHEST_PORT = 65_535;

export const webCommand: Handler = async (context) => {
  const { port = '0', ...flags } = context.flags;
  if (!/^\d+$/.test(port) || Number(port) > HIGHEST_PORT)
    throw new UserError(`"${port}" is not a port.`, `Give --port a number up to ${HIGHEST_PORT}, or leave it out.`);
  // The user is at the browser, and would not see a question asked in this terminal.
  const session = { ...sessionOf({ ...context, flags }), dialogue: null };
  const dashboard = await serveDashboard(session, Number(port));
  say('result', dashboard.url);
  say('note', 'Whoever has that address can steer runs here. Ctrl+C ends the dashboard, and no run.');
  if (!session.signal.aborted) await once(session.signal, 'abort');
  dashboard.close();
};
