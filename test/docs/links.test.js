import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, ROOT, tokensOf } from './pages.js';

/** A page's relative links, each with its path from the top of the repository. */
function linksIn(page) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((target) => !/^[a-z]+:/.test(target))
    .map((target) => {
      const [path, anchor] = decodeURI(target).split('#');
      return { target, anchor, path: path ? posix.join(posix.dirname(page), path) : page };
    });
}

/** As GitHub derives them from the headings. */
function anchorsOf(page) {
  return tokensOf(page)
    .filter((_, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ content }) => content.toLowerCase().replace(/[^\p{L}\d _-]/gu, ''))
    .map((words) => words.replaceAll(' ', '-'));
}

test.each(PAGES)('every link in %s resolves', (page) => {
  const resolves = ({ path, anchor }) => existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
  const broken = linksIn(page).filter((link) => !resolves(link));
  expect(broken.map(({ target }) => target)).toEqual([]);
});

test.each([
  ['README.md', /^docs\/[^/]+$/],
  ['llms.txt', /^docs\//],
  ['docs/README.md', /^docs\/(?!README)/],
])('%s lists every page', (index, wanted) => {
  const listed = linksIn(index).map(({ path }) => path);
  expect(PAGES.filter((page) => wanted.test(page) && !listed.includes(page))).toEqual([]);
});

test('llms.txt has a title, a summary, and then sections that are lists of links', () => {
  const tokens = tokensOf('llms.txt');
  const blocks = tokens.filter(({ level, nesting }) => level === 0 && nesting === 1).map(({ tag }) => tag);
  expect(blocks.join(' ')).toMatch(/^h1 blockquote( p| ul)*( h2 ul)+$/);
  const items = tokens.slice(tokens.findIndex(({ tag }) => tag === 'h2')).filter(({ level }) => level === 3);
  expect(items.map(({ content }) => content).filter((item) => !/^\[.+\]\(\S+\)(: .+)?$/.test(item))).toEqual([]);
});
