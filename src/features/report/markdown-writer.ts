import { homedir, tmpdir } from 'node:os';
import { basename, dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { backticksAround, fenced, gist, joined, listed, type Part, paragraphs } from '../../formats/wording.ts';
import { inert } from '../../system/inert.ts';
import { outputExcerpt } from './criteria-needs.ts';
import type { Report } from './model.ts';

const MARKUP = /[\\`*[\]<~]|\$(?!\d)|(?<![\p{L}\d])_|_(?![\p{L}\d])|&(?=#?\w+;)|:(?=\/\/)|(?<=www)\./giu;
const MOST_OUTPUT_LINES = 30;
const CODE_SPAN = /(?<!\S)(`[^`]+`)(?!`)/;
/** Checks and scenarios run in a worktree of vralphy's, so its folder is in the paths that they print. */
const WORKTREE = /(?:file:\/\/)?\/[^\s'"():]{0,300}\/vralphy\/worktrees\/[^\s/]+\/[\w.-]+/g;
/** A word joiner is invisible, and keeps GitHub from reading a mention or an issue number. */
const JOINER = '\u2060';
const NOTIFYING = /@(?=\w)|#(?=\d)|\bGH-(?=\d)|\/(?=(?:issues|pull)\/\d)/gi;

/** Writes Markdown in which text from agents, checks and files shows as it is and does nothing else. */
export class MarkdownWriter {
  readonly forSharing: boolean;
  readonly #localPaths: (readonly [path: string, shown: string])[];
  readonly #rows: number;

  /** With `shared`, it writes for a pull request, and hides that run's paths. `rows` limits each list and table. */
  constructor(shared: Pick<Report['run'], 'folder' | 'root'> | null = null, rows = Infinity) {
    this.forSharing = shared !== null;
    this.#rows = rows;
    this.#localPaths = shared ? localPathsOf(shared) : [];
  }

  /** Escapes all markup but simple code spans. Never start a line with it: a digit or a dash would begin a list. */
  text(text: string, maxChars = 300): string {
    const pieces = this.#plain(text, maxChars).split(CODE_SPAN);
    return pieces.map((piece, at) => (at % 2 ? piece : piece.replace(MARKUP, '\\$&'))).join('');
  }

  code(text: string, maxChars = 300): string {
    const plain = this.#plain(text, maxChars);
    const fence = backticksAround(plain);
    return fence.length > 1 ? `${fence} ${plain} ${fence}` : `${fence}${plain}${fence}`;
  }

  /** The link is relative, since the logs are in the same folder as `report.md`. */
  logLink(log: string | null | undefined): string | false {
    return !this.forSharing && !!log && `[log](${basename(log)})`;
  }

  /** A link to a file of any run. A pull request cannot link to one. */
  fileLink(name: string, path: string | null): string | false {
    return !this.forSharing && !!path && `[${this.text(name, 80)}](${asAddress(path)})`;
  }

  /** Links to the pictures or, for a pull request, their names. */
  pictures(paths: readonly string[], most = 8): string {
    const shown = paths.map((path) => this.fileLink(basename(path), path) || this.code(basename(path), 80));
    return listed(shown, Math.min(most, this.#rows));
  }

  /** A program's output as a code block, indented to follow a line under an item of `list`. */
  output(text: string): string {
    const excerpt = outputExcerpt(this.#withoutPaths(text), Math.min(MOST_OUTPUT_LINES, this.#rows));
    return excerpt && `\n${fenced(this.#quiet(excerpt))}`.replaceAll('\n', '\n    ');
  }

  /** Each item is a line, and the lines to go under it. */
  list<Item>(items: readonly Item[], linesOf: (item: Item) => Part[], most = Infinity): string {
    const shown = items.slice(0, Math.min(most, this.#rows));
    const lines = shown.map((item) => `- ${joined('\n  - ', linesOf(item))}`);
    return joined('\n', [...lines, shown.length < items.length && `- and ${items.length - shown.length} more`]);
  }

  /** A column that is empty throughout is left out. */
  table<Item>(items: readonly Item[], columns: Record<string, (item: Item) => Part>): string {
    const shown = items.slice(0, this.#rows);
    const filled = Object.entries(columns)
      .map(([heading, cellOf]) => [heading, '---', ...shown.map((item) => cellOf(item) || '')])
      .filter((cells) => cells.slice(2).some(Boolean));
    const row = (at: number) => `| ${filled.map((cells) => cells[at]?.replaceAll('|', '\\|')).join(' | ')} |`;
    return paragraphs(
      filled[0]?.map((_, at) => row(at)).join('\n'),
      shown.length < items.length && `And ${items.length - shown.length} more.`,
    );
  }

  /** Blocks of several lines each. */
  blocks<Item>(items: readonly Item[], blockOf: (item: Item) => string): string {
    const shown = items.slice(0, this.#rows);
    return paragraphs(...shown.map(blockOf), shown.length < items.length && `And ${items.length - shown.length} more.`);
  }

  #plain(text: string, maxChars: number): string {
    return this.#quiet(gist(this.#withoutPaths(text), maxChars));
  }

  #withoutPaths(text: string): string {
    const plain = this.forSharing ? inert(text).replace(WORKTREE, '.') : inert(text);
    return this.#localPaths.reduce((whole, [path, shown]) => whole.replaceAll(path, shown), plain);
  }

  #quiet(text: string): string {
    return this.forSharing ? text.replace(NOTIFYING, `$&${JOINER}`) : text;
  }
}

/** A heading and its content, or nothing where there is no content. */
export function section(heading: string, ...parts: Part[]): string {
  const content = paragraphs(...parts);
  return content && `## ${heading}\n\n${content}`;
}

/** Agents name the pictures, so whatever could end a link or a table's cell is percent-encoded. */
function asAddress(path: string): string {
  return pathToFileURL(path).pathname.replace(/[()|&[\]]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
}

function localPathsOf({ folder, root }: Pick<Report['run'], 'folder' | 'root'>) {
  const places = [
    [`${folder}/`, ''],
    [`${dirname(dirname(folder))}/`, ''],
    [`${root}/`, ''],
    [root, '.'],
    [`${homedir()}/`, '~/'],
    [`${tmpdir()}/`, 'tmp/'],
  ] as const;
  return places.filter(([path]) => path.length > 2);
}
