import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const NOTICE_FILE = /^(licen[cs]e|copying|notice)/i;

function noticeOf(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => NOTICE_FILE.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const body = texts.join('\n\n') || `By ${author?.name ?? author ?? 'its authors'}. It ships no licence text.`;
  return `${name} ${version}${license ? ` (${license})` : ''}\n\n${body}\n`;
}

/** The licence notices of the packages that these bundled files came from. */
export function noticesFor(root, bundledFiles) {
  const folders = bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const notices = new Set([...new Set(folders)].map((folder) => noticeOf(join(root, folder))));
  const heading = 'The files in this folder include the following packages.\n';
  return [heading, ...[...notices].sort((a, b) => a.localeCompare(b, 'en'))].join(`\n${'-'.repeat(80)}\n`);
}
