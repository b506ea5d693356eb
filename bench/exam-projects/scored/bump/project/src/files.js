import { existsSync, readFileSync, writeFileSync } from 'node:fs';

export function writeVersion(path, version) {
  const text = readFileSync(path, 'utf8');
  writeFileSync(path, `${JSON.stringify({ ...JSON.parse(text), version }, null, 2)}\n`);
}

export function releaseNotes(path, version, date) {
  if (!existsSync(path)) return;
  const text = readFileSync(path, 'utf8');
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  writeFileSync(path, text.replace(/^## Unreleased[ \t]*$/m, (line) => `${line}${eol}${eol}## ${version} - ${date}`));
}
