import { once } from 'node:events';

/** Starts the server for one test, and returns a function that calls it. */
export async function clientFor(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return async (method, path, body, headers) => {
    const url = `http://127.0.0.1:${server.address().port}${path}`;
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
    return { status: response.status, body: await response.json().catch(() => null) };
  };
}
