import { readJsonResults } from './json.ts';
import type { OutputReader, TestReport } from './report.ts';

const MAX_DOCUMENT_LENGTH = 10_000_000;

/** Reads a whole JSON or JUnit document. The XML parser is loaded only when it is needed. */
export async function readDocument(text: string): Promise<TestReport> {
  return text.startsWith('<') ? (await import('./junit.ts')).readJunit(text) : readJsonResults(text);
}

/** Finds JSON and JUnit documents where a runner prints them. */
export class DocumentReader implements OutputReader {
  readonly #documents: string[] = [];
  /** Matches the last line of the document that is being read. */
  #end: RegExp | null = null;
  #length = 0;

  read(line: string): void {
    if (this.#length > MAX_DOCUMENT_LENGTH) return;
    if (!this.#end) this.#start(line);
    if (!this.#end) return;
    this.#documents.push(`${this.#documents.pop()}${structuredClone(line)}\n`);
    this.#length += line.length + 1;
    if (this.#end.test(line)) this.#end = null;
  }

  reports(): Promise<TestReport[]> {
    return Promise.all(this.#documents.map(readDocument));
  }

  #start(line: string): void {
    const root = /^(?:<\?xml[^>]*>)?<(testsuites?)[ >]/.exec(line)?.[1];
    // Mocha's document is recognised by its second line.
    const isMocha = line === '  "stats": {';
    if (root) this.#end = new RegExp(`</${root}>`);
    else if (isMocha) this.#end = /^\}/;
    else if (line.startsWith('{"num')) this.#end = /^/;
    if (this.#end) this.#documents.push(isMocha ? '{' : '');
  }
}
