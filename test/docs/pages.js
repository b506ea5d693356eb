import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import MarkdownIt from 'markdown-it';
import { globSync } from 'tinyglobby';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PAGES = globSync(['README.md', 'CHANGELOG.md', 'llms.txt', 'docs/**/*.md'], { cwd: ROOT }).sort();

export function tokensOf(page) {
  return new MarkdownIt({ html: true }).parse(readFileSync(join(ROOT, page), 'utf8'), {});
}
