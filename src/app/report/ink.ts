import { homedir, tmpdir } from 'node:os';
import { basename, dirname } from 'node:path';
import { gist } from '../../documents/wording.ts';
import { inert } from '../phrasing.ts';
import type { Report } from './model.ts';

const MARKUP = /[\\`*[\]<|~$]|(?<![\p{L}\d])_|_(?![\p{L}\d])|&(?=#?\w+;)/gu;
/** A word joiner is unseen, and GitHub finds no mention, issue or link across it. */
const JOINER = '\u2060';
const NOTIFYING = /@(?=\w)|#(?=\d)|\bGH-(?=\d)|\/(?=(?:issues|pull)\/\d)/gi;

/** Writes text that came from agents, checks and files so that Markdown shows it and does nothing else. */
export class Ink {
  readonly forSharing: boolean;
  readonly #places: [path: string, shown: string][];

  constructor(run: Pick<Report['run'], 'folder' | 'root'> | null, forSharing = false) {
    this.forSharing = forSharing;
    const ofRun: [string, string][] = run
      ? [
          [`${run.folder}/`, ''],
          [`${dirname(dirname(run.folder))}/`, ''],
          [`${run.root}/`, ''],
          [run.root, '.'],
        ]
      : [];
    const ofMachine: [string, string][] = [
      [`${homedir()}/`, '~/'],
      [`${tmpdir()}/`, 'tmp/'],
    ];
    this.#places = forSharing ? [...ofRun, ...ofMachine].filter(([path]) => path.length > 2) : [];
  }

  text(text: string, maxChars = 300): string {
    return this.#plain(text, maxChars).replace(MARKUP, '\\$&');
  }

  code(text: string, maxChars = 200): string {
    const plain = this.#plain(text, maxChars);
    const fence = '`'.repeat(Math.max(0, ...(plain.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    return fence.length > 1 ? `${fence} ${plain} ${fence}` : `${fence}${plain}${fence}`;
  }

  /** Logs are beside the report's file. */
  link(label: string, log: string | null | undefined): string | false {
    return !this.forSharing && !!log && `[${label}](${basename(log)})`;
  }

  #plain(text: string, maxChars: number): string {
    const local = this.#places.reduce((whole, [path, shown]) => whole.replaceAll(path, shown), inert(text));
    const short = gist(local, maxChars);
    return this.forSharing ? short.replace(NOTIFYING, `$&${JOINER}`) : short;
  }
}
