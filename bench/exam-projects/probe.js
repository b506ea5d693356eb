// Runs one step of the probe that PROBE names, in a project's folder. `vralphy browse` calls the default export; for a
// project with no page, this file is the program.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const { folder, id, step } = JSON.parse(process.env.PROBE);
const { kind, entry, command, probes } = await import(pathToFileURL(join(folder, 'answers.js')).href);
const data = process.env.VRALPHY_EXAM_DATA;

const tools = {
  /** Runs the project's command in the data folder. */
  run(args, input) {
    const [program, script] = command;
    const { status, stdout, stderr } = spawnSync(program, [resolve(script), ...args], {
      cwd: data,
      input,
      encoding: 'utf8',
    });
    return { status, stdout, stderr, lines: stdout.split('\n').slice(0, -1) };
  },
  read: (name) => readFileSync(join(data, name), 'utf8'),
  write: (name, text) => writeFileSync(join(data, name), text),
  python: (code) => execFileSync('python3', ['-c', code]),
  async api(method, path, body, headers = {}) {
    const response = await fetch(process.env.URL + path, {
      method,
      headers: { 'content-type': 'application/json', ...headers },
      redirect: 'manual',
      ...(body !== undefined && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : null };
  },
  lib: entry && (await import(pathToFileURL(resolve(entry)).href)),
};

export default function probe(browserTools) {
  return [probes[id]].flat()[step]({ ...tools, ...browserTools });
}

if (kind !== 'browser') await probe({});
