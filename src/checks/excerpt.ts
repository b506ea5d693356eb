import { clip } from '../formats/text.ts';
import { gist } from '../formats/wording.ts';

const MOST_CHARS = 4000;
const FAILURE_CHARS = 3000;
const LINE_CHARS = 400;
const LINES_BEFORE = 3;
const LINES_AFTER = 16;
const TAIL_LINES = 120;
const SUMMARY_CHARS = 160;

/** How test runners, compilers and linters mark a failure. */
const FAILURE =
  /^\s*(?:not ok\b|(?:--- )?FAIL\b|FAILED\b|[●✖✗×] |\d+\) \S|E {3}|Traceback \(|panic: |error(?:\[\w+\])?: |e: |\d+:\d+ +error )|AssertionError|\bpanicked at\b|\berror TS\d|<<< (?:FAILURE|ERROR)|^(?:\[ERROR\] )?\S+\.\w+:\[?\d+[:,](?!\d+:? warning)|^_{3,} .+ _{3,}$|^ERROR: \w+ \(/;
/** Words that ordinary logs use too, so they count only where nothing better is found. */
const TROUBLE = /error|exception|fail|fatal|cannot|not found|denied|expected/i;
const NOISE =
  /^\s*(?:at .*(?:node:|node_modules|<anonymous>\)$)|at (?:org\.junit|java\.base|org\.apache\.maven)|.*\(node:internal\/|(?:async )?node:internal|duration_ms:|=== (?:RUN|PAUSE|CONT)|npm (?:error|ERR!) (?:A complete log|Lifecycle|code \d|path|workspace|location|command))/;
const SUCCESS = /^\s*(?:ok\b|[✓✔√] |(?:--- )?PASS\b|# Subtest|test .* \.\.\. ok$|[#ℹ] fail 0)/;

/** The first passages that start at a certain kind of line. */
class Passages {
  readonly lines = new Map<number, string>();
  readonly #shapes = new Set<string>();
  readonly #opener: RegExp;
  #chars = 0;
  #until = 0;

  constructor(opener: RegExp) {
    this.#opener = opener;
  }

  offer(at: number, line: string, lineAt: (at: number) => string): void {
    if (this.#chars >= FAILURE_CHARS) return;
    if (this.#opener.test(line) && !SUCCESS.test(line) && this.#isNew(line)) {
      for (let before = Math.max(0, at - LINES_BEFORE); before < at; before++) this.#keep(before, lineAt(before));
      this.#until = at + LINES_AFTER;
    }
    if (at < this.#until) this.#keep(at, line);
  }

  /** A line that keeps coming with other numbers in it is a log, and must not use up the room. */
  #isNew(line: string): boolean {
    const shape = line.replace(/\d+/g, '');
    if (this.#shapes.has(shape)) return false;
    this.#shapes.add(shape);
    return true;
  }

  #keep(at: number, line: string): void {
    if (this.lines.has(at) || SUCCESS.test(line)) return;
    this.lines.set(at, line);
    this.#chars += Math.min(line.length, LINE_CHARS) + 1;
  }
}

/** Keeps the useful part of any amount of output: the first failures, and the end. */
export class UsefulOutput {
  readonly #failures = new Passages(FAILURE);
  readonly #troubles = new Passages(TROUBLE);
  readonly #recent: string[] = [];
  readonly #lineAt = (at: number) => this.#recent[at % TAIL_LINES] ?? '';
  #count = 0;

  add(whole: string): void {
    // Longer than is shown, so that a secret at the edge is still whole when it is redacted.
    const line = whole.length > LINE_CHARS * 5 ? structuredClone(whole.slice(0, LINE_CHARS * 5)) : whole;
    if (NOISE.test(line) || (line === '' && this.#lineAt(this.#count - 1) === '')) return;
    const at = this.#count++;
    this.#recent[at % TAIL_LINES] = line;
    this.#failures.offer(at, line, this.#lineAt);
    this.#troubles.offer(at, line, this.#lineAt);
  }

  text(tidy: (line: string) => string): string {
    const chosen = new Map<number, string>();
    let room = MOST_CHARS - 100;
    const take = (lines: Iterable<[number, string]>, reserve: number) => {
      for (const [at, raw] of lines) {
        const line = clip(tidy(raw), LINE_CHARS);
        if (chosen.has(at)) continue;
        if (room - line.length < reserve) return;
        room -= line.length + (chosen.has(at - 1) || chosen.has(at + 1) ? 1 : 3);
        chosen.set(at, line);
      }
    };
    take(this.#failures.lines, MOST_CHARS - FAILURE_CHARS);
    take(this.#troubles.lines, this.#failures.lines.size > 0 ? FAILURE_CHARS : MOST_CHARS / 2);
    const last = Array.from({ length: Math.min(this.#count, TAIL_LINES) }, (_, back) => this.#count - 1 - back);
    take(
      last.map((at) => [at, this.#lineAt(at)]),
      0,
    );
    return [...chosen]
      .sort(([a], [b]) => a - b)
      .map(([at, line]) => (at === 0 || chosen.has(at - 1) ? line : `…\n${line}`))
      .join('\n')
      .trim();
  }
}

/** Lines that say what went wrong, the most telling first. A group holds the part worth showing. */
const MESSAGES = [
  /^[ \t]*(\S+\.\w+[(:]\[?\d+.*\berror\b.*)/,
  /^[ \t]*(?:\[ERROR\] )?(\S+\.(?:go|java|py):\[?\d+[:,].*\S: .*|\S+\.(?:go|java):\[?\d+[:,].* .*)/,
  /^E {3,}(\S.*)/,
  /^[ \t]*error: [|>]-?\n\s*(.+(?:\n\s*\S+ !==? .*)?)/,
  /^[ \t]*(Expected:? .*\n\s*Received:? .*)/,
  /\bpanicked at .*\n(.+)/,
  /^[ \t]*(?:[\w.]*Assertion\w*(?: \[\w+\])?: )(.+(?:\n\s*\S+ !==? .*)?)/,
  /^[ \t]*((?:[\w.]*(?:Error|Exception)(?: \[\w+\])?|error(?:\[\w+\])?|panic): .+)/,
  /^[ \t]*\d+:\d+ +error +(.+)/,
].map(({ source }) => new RegExp(source, 'm'));
const PLACE = /(?<![\w.@-])([\w.@-]+\.(?:[cm]?[jt]sx?|py|go|rs|java|kt|vue|svelte))(:|", line )(\d+)/g;
const LIBRARY_LINE = /^.*(?:site-packages|\/lib\/python|node_modules|\/rustc\/).*$/gm;

/** The first useful error of an excerpt, with its file and line where they are near. */
export function summarize(excerpt: string): string | null {
  const lines = excerpt.split('\n').filter((line) => /\w/.test(line) && !SUCCESS.test(line) && !line.startsWith('> '));
  const match = MESSAGES.map((pattern) => pattern.exec(excerpt)).find(Boolean);
  const marked = (pattern: RegExp) => lines.find((line) => pattern.test(line));
  const message = match?.[1] ?? marked(FAILURE) ?? marked(TROUBLE) ?? lines.at(-1);
  if (!message) return null;
  const place = match && !/\.\w+[(:]\[?\d/.test(message) ? placeNear(excerpt, match.index) : '';
  return gist(`${place} ${message}`, SUMMARY_CHARS);
}

/** Stack traces follow their message, except Python's, which lead up to it. */
function placeNear(excerpt: string, index: number): string {
  const placesIn = (text: string) => [...text.replace(LIBRARY_LINE, '').matchAll(PLACE)];
  const following = placesIn(excerpt.slice(index)).find(([, , separator]) => separator === ':');
  const place = following ?? placesIn(excerpt.slice(0, index)).at(-1);
  return place ? `${place[1]}:${place[3]}` : '';
}
