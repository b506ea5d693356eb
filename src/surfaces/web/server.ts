import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import type { Session } from '../../config/session.ts';
import { codeOf, messageOf, UserError } from '../../errors.ts';
import { guard } from './guard.ts';
import { loadPages } from './pages.ts';
import { api } from './routes.ts';

const LOOPBACK = '127.0.0.1';

/** Serves the dashboard on loopback. Port 0 stands for any that is free. */
export async function serveDashboard(session: Session, port: number): Promise<{ url: string; close(): void }> {
  const token = randomBytes(24).toString('base64url');
  const pages = loadPages();
  const app = new Hono<{ Bindings: HttpBindings }>()
    .use(guard(token, pages))
    .get('/', (c) => c.html(pages.dashboard))
    .route('/api', api(session));
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(port, LOOPBACK), 'listening').catch((error: unknown) => {
    const problem = codeOf(error) === 'EADDRINUSE' ? `Port ${port} is in use.` : messageOf(error);
    throw new UserError(problem, 'Give another --port, or leave it out to get a free one.');
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`,
    close: () => server.close().closeAllConnections(),
  };
}
