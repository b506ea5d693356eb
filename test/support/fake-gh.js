// Stands where `gh` would, with its pull requests in a file. The flags are those that gh 2.102.0 lists in its help.
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

const { FAKE_GH_FILE: file, FAKE_GH_FAILS: failing } = process.env;
const [group, ...rest] = process.argv.slice(2);
const [verb, ...args] = group === 'api' ? ['edit', ...rest] : rest;
const text = { type: 'string' };
const FLAGS = {
  'auth status': { hostname: text, active: { type: 'boolean' } },
  'pr list': { repo: text, head: text, state: text, json: text },
  'pr create': { repo: text, head: text, base: text, title: text, 'body-file': text, draft: { type: 'boolean' } },
  'api edit': { hostname: text, method: { ...text, short: 'X' }, field: { ...text, short: 'F' } },
};
const { values, positionals } = parseArgs({ args, options: FLAGS[`${group} ${verb}`], allowPositionals: true });
// A second account, which is not in use, has a stale token.
if (failing === verb || (verb === 'status' && !values.active)) {
  console.error(`${verb} was refused`);
  process.exit(1);
}

const pulls = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [];
const body = (values['body-file'] === '-' || values.field === 'body=@-') && readFileSync(0, 'utf8');
if (verb === 'list') console.log(JSON.stringify(pulls.filter(({ head }) => head === values.head)));
if (values.method === 'PATCH') pulls[positionals[0].replace('repos/o/r/pulls/', '') - 1].body = body;
if (verb === 'create') {
  const number = pulls.length + 1;
  pulls.push({ ...values, number, body, url: `https://github.invalid/o/r/pull/${number}` });
  console.log(pulls.at(-1).url);
}
if (body) {
  writeFileSync(`${file}.new`, JSON.stringify(pulls));
  renameSync(`${file}.new`, file);
}
