import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { scratch } from './scratch.js';

/** An npm registry on loopback. `publish` adds a package that exports its own name and version. */
export async function npmRegistry() {
  const files = {};
  const versions = {};
  const server = createServer(({ url }, response) => {
    response.writeHead(url in files ? 200 : 404, { 'content-type': 'application/json', 'cache-control': 'no-store' });
    response.end(files[url] ?? '{}');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  function publish(name, version) {
    const folder = scratch({
      'package/package.json': JSON.stringify({ name, version }),
      'package/index.js': `module.exports = '${name}@${version}';\n`,
    });
    execFileSync('tar', ['czf', 'package.tgz', 'package'], { cwd: folder });
    const path = `/${name}/-/${name}-${version}.tgz`;
    files[path] = readFileSync(join(folder, 'package.tgz'));
    const dist = { tarball: url + path, integrity: `sha512-${hash('sha512', files[path], 'base64')}` };
    versions[name] = { ...versions[name], [version]: { name, version, dist } };
    files[`/${name}`] = JSON.stringify({ name, 'dist-tags': { latest: version }, versions: versions[name] });
  }
  return { url, publish };
}
