import { createLogUpdate } from 'log-update';
import type { View } from '../../app/session.ts';
import type { JournalEntry } from '../../kernel/events.ts';
import { INITIAL_STATE, reduce } from '../../kernel/state.ts';
import { coloursFor } from './colours.ts';
import { footerLines } from './footer.ts';
import { timeOfDay } from './format.ts';
import { linesFor } from './lines.ts';
import { say } from './say.ts';
import { columnsOf, fitted } from './width.ts';

const REDRAW_MS = 250;
const HEARTBEAT_MS = 60_000;

/** Permanent lines in the scrollback, under them a live footer on a terminal or a heartbeat in a pipe. */
export function runView(): View {
  const { stdout, stderr } = process;
  const footer = stderr.isTTY && process.env.TERM !== 'dumb' ? createLogUpdate(stderr, { showCursor: true }) : null;
  let state = INITIAL_STATE;
  let timer: NodeJS.Timeout | undefined;

  function drawLive(): void {
    const now = Date.now();
    const columns = footer ? columnsOf(stderr) - 1 : 200;
    const lines = footerLines(state, now, columns);
    if (footer) footer(coloursFor(stderr).dim(['──', ...lines.map((line) => fitted(line, columns))].join('\n')));
    else stderr.write(`${timeOfDay(now)} working  ${lines.join(' · ')}\n`);
  }

  function show(entry: JournalEntry): void {
    state = reduce(entry.type === 'run-started' ? INITIAL_STATE : state, entry);
    if (entry.type === 'run-started') timer = setInterval(drawLive, footer ? REDRAW_MS : HEARTBEAT_MS).unref();
    if (entry.type === 'run-ended') clearInterval(timer);
    const stream = entry.type === 'notice' || entry.type === 'waiting' ? stderr : stdout;
    const lines = linesFor(entry, state, { colours: coloursFor(stream), columns: columnsOf(stream) });
    if (lines.length === 0) return;
    footer?.clear();
    stream.write(`${lines.join('\n')}\n`);
    if (footer && entry.type !== 'run-ended') drawLive();
  }

  return {
    show,
    say(level, text) {
      footer?.clear();
      say(level, text);
    },
  };
}
