import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

export class HttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function readBody(request) {
  const raw = await text(request);
  try {
    return JSON.parse(raw || '{}') ?? {};
  } catch {
    throw new HttpError(400, 'the body is not JSON');
  }
}

/** Each route is `[method, pattern, handler]`, and a handler returns `[status, body]`. */
export function jsonServer(routes) {
  async function respond(request) {
    const { pathname, searchParams: query } = new URL(request.url, 'http://localhost');
    const route = routes.find(([method, pattern]) => method === request.method && pattern.test(pathname));
    if (!route) throw new HttpError(404, 'not found');
    const params = route[1].exec(pathname).slice(1).map(decodeURIComponent);
    return route[2]({ params, query, headers: request.headers, body: await readBody(request) });
  }

  return createServer(async (request, response) => {
    const [status, body] = await respond(request).catch((error) => [error.status ?? 500, { error: error.message }]);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
}
