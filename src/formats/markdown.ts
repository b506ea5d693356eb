import MarkdownIt from 'markdown-it';

// Each is made when first used, since most commands on most plans need none.
const lazily = <Value>(make: () => Value) => {
  let value: Value | undefined;
  return () => (value ??= make());
};

export const planBlocks = lazily(() => {
  const parser = new MarkdownIt('commonmark', { html: true, maxNesting: 100 }).disable('reference');
  parser.core.ruler.enableOnly(['block']);
  return parser;
});

export const specBlocks = lazily(() => {
  const parser = new MarkdownIt({ html: true });
  parser.core.ruler.enableOnly(['normalize', 'block']);
  return parser;
});

export const prose = lazily(() => new MarkdownIt('commonmark', { html: false }));
