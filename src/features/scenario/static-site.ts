import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import type { Address } from './address.ts';

/** Serves the files of a folder on the loopback interface. */
export async function serveFolder(root: string, { port, ips }: Address): Promise<{ close(): Promise<unknown> }> {
  const app = new Hono().use(serveStatic({ root }));
  // A scenario's script runs in this process, and must find Node's own `Request` and `Response`.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void listener(request, response));
  await once(server.listen(port, ips[0]), 'listening');
  return {
    close() {
      server.close().closeAllConnections();
      return once(server, 'close');
    },
  };
}
