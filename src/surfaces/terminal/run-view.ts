import type { Controls, View } from '../../config/session.ts';
import { type Excerpt, Transcripts } from '../../features/logs/transcripts.ts';
import { dotted, stepOf, timeOfDay } from '../../formats/phrasing.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { INITIAL_STATE, reduce } from '../../kernel/state.ts';
import { footerLines } from './footer.ts';
import { Keyboard } from './keyboard.ts';
import { linesFor } from './lines.ts';
import { coloursFor, say, sayOnStderr } from './say.ts';
import { transcriptLines } from './transcript.ts';
import { clipToColumns, columnsOf } from './width.ts';

const REDRAW_MS = 250;
const HEARTBEAT_MS = 60_000;

/** Printing blocks the run, so when there is a lot of output only the newest part is shown. */
const MOST_EXCERPTS_AT_ONCE = 100;

/** Only a terminal gets a footer, and the library that draws it is slow to load. */
const logUpdate = process.stderr.isTTY && process.env.TERM !== 'dumb' ? await import('log-update') : null;

/** The journal's lines on stdout, and nothing else there. */
export function jsonView(): View {
  return {
    show: (entry) => void process.stdout.write(`${JSON.stringify(entry)}\n`),
    say: sayOnStderr,
  };
}

/**
 * Prints permanent lines. Under them, a terminal gets a live footer, and a pipe gets a heartbeat line now and then.
 * Its methods are fields, since views are wrapped by spreading them.
 */
export class RunView implements View {
  readonly #footer = logUpdate?.createLogUpdate(process.stderr, { showCursor: true });
  readonly #transcripts = new Transcripts(() => this.#showsOutput);
  #state = INITIAL_STATE;
  #timer: NodeJS.Timeout | undefined;
  #keyboard: Keyboard | null = null;
  #showsOutput = false;

  readonly say: View['say'] = (...words) => {
    this.#footer?.clear();
    say(...words);
  };

  readonly offer = (controls: Controls): void => {
    if (!this.#footer || !Keyboard.isAvailable) return;
    this.#keyboard = new Keyboard(
      (key) => this.#press(key, controls),
      () => this.#footer?.clear(),
    );
  };

  readonly show = (entry: JournalEntry): void => {
    this.#state = reduce(entry.type === 'run-started' ? INITIAL_STATE : this.#state, entry);
    if (entry.type === 'run-started') {
      const everyMs = this.#footer ? REDRAW_MS : (entry.header.free?.heartbeatMs ?? HEARTBEAT_MS);
      if (everyMs > 0) this.#timer = setInterval(() => this.#refresh(), everyMs).unref();
    }
    if (entry.type === 'run-ended') {
      clearInterval(this.#timer);
      this.#keyboard?.close();
    }
    if (this.#keyboard) this.#printOutput(this.#transcripts.add(entry));
    const stream = entry.type === 'notice' || entry.type === 'waiting' ? process.stderr : process.stdout;
    this.#print(stream, linesFor(entry, this.#state, { colours: coloursFor(stream), columns: columnsOf(stream) }));
  };

  #press(key: string, controls: Controls): void {
    if (key === 'p') controls[this.#state.isPaused ? 'resume' : 'pause']();
    if (key === 's') controls.stop();
    if (key === 'o') this.#showsOutput = !this.#showsOutput;
    this.#refresh();
  }

  #refresh(): void {
    this.#printOutput(this.#transcripts.newOutput());
    this.#drawLive();
  }

  #printOutput(excerpts: Iterable<Excerpt>): void {
    const newest: Excerpt[] = [];
    let leftOut = 0;
    for (const excerpt of excerpts) {
      if (newest.push(excerpt) <= MOST_EXCERPTS_AT_ONCE) continue;
      newest.splice(newest[0]?.kind === 'heading' ? 1 : 0, 1);
      leftOut++;
    }
    const lines = newest.flatMap((excerpt) => transcriptLines(excerpt, coloursFor(process.stderr)));
    this.#print(process.stderr, leftOut > 0 ? ['(only the newest output; vralphy logs has more)', ...lines] : lines);
  }

  #print(stream: NodeJS.WriteStream, lines: string[]): void {
    if (lines.length === 0) return;
    this.#footer?.clear();
    stream.write(`${lines.join('\n')}\n`);
    if (this.#footer && !this.#state.stop) this.#drawLive();
  }

  #drawLive(): void {
    const { stderr } = process;
    // In the background, a footer would be drawn over the shell's prompt.
    if (this.#keyboard && !this.#keyboard.isActive) return;
    const now = Date.now();
    const columns = this.#footer ? columnsOf(stderr) - 1 : 200;
    const lines = footerLines(this.#state, now, columns);
    if (!this.#footer) return void stderr.write(`${timeOfDay(now)} working  ${lines.join(' · ')}\n`);
    const rule = this.#keyboard ? `── ${this.#hint()}` : '──';
    this.#footer(coloursFor(stderr).dim([rule, ...lines].map((line) => clipToColumns(line, columns)).join('\n')));
  }

  #hint(): string {
    const { isPaused, isStopping } = this.#state;
    return dotted(
      !isStopping && `p ${isPaused ? 'resume' : 'pause'}`,
      !isStopping && `s stop after the ${stepOf(this.#state)}`,
      `o ${this.#showsOutput ? 'hide' : 'show'} output`,
      'Ctrl+C stop now',
    );
  }
}
