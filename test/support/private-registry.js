import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** Serves `files` on loopback, by their paths, to requests with this Authorization header. Returns its URL. */
export async function privateRegistry(authorization, files) {
  const server = createServer(({ url, headers }, response) => {
    const status = headers.authorization !== authorization ? 401 : url in files ? 200 : 404;
    response.writeHead(status, { 'content-type': url.endsWith('/') ? 'text/html' : 'application/octet-stream' });
    response.end(status === 200 ? files[url] : '');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}
