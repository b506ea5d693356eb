import MarkdownIt from 'markdown-it';

/** Finds only the blocks of a plan, and does not parse the text inside them. */
export const planBlocks = new MarkdownIt('commonmark', { html: true, maxNesting: 100 }).disable('reference');
planBlocks.core.ruler.enableOnly(['block']);

/** The same for a spec, which may have tables. */
export const specBlocks = new MarkdownIt({ html: true });
specBlocks.core.ruler.enableOnly(['normalize', 'block']);

export const prose = new MarkdownIt('commonmark', { html: false });
