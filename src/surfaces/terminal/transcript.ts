import { sep } from 'node:path';
import type { Excerpt } from '../../features/logs/transcripts.ts';
import { dotted, timeOfDay } from '../../formats/phrasing.ts';
import { clip } from '../../formats/text.ts';
import { counted, gist } from '../../formats/wording.ts';
import { inert } from '../../system/inert.ts';
import type { Colours } from './say.ts';

const MOST_LINES = 8;
const LONGEST_CLIPPED_LINE = 200;

/** An excerpt as lines to read. Tool results are clipped, but the agent's messages and the checks' output are not. */
export function transcriptLines(excerpt: Excerpt, colours: Colours): string[] {
  const { worker } = excerpt.source;
  const lines = unlabelled(excerpt, colours);
  const labelled = worker === undefined ? lines : lines.map((line) => `${colours.dim(`[${worker}]`)} ${line}`);
  return excerpt.kind === 'heading' ? ['', ...labelled] : labelled;
}

function unlabelled({ source, kind, text }: Excerpt, colours: Colours): string[] {
  switch (kind) {
    case 'heading': {
      const { task, attempt, at } = source;
      const turn = attempt !== null && `${task ? 'attempt' : source.isIteration ? 'iteration' : 'pass'} ${attempt}`;
      const title = dotted(task && `${task.id} ${gist(task.title, 40)}`, turn, text);
      return [colours.bold(`── ${timeOfDay(at)} ${gist(inert(title), 200)}`)];
    }
    case 'outcome':
      return [colours.dim(`── ${gist(inert(text), 300)}`)];
    case 'action':
      return clipped(text.replace(process.cwd() + sep, '')).map((line, at) =>
        colours.cyan(`${at ? ' ' : '>'} ${line}`),
      );
    case 'edit':
    case 'result':
      return clipped(text).map((line) => colours.dim(`    ${line}`));
    case 'error':
      return clipped(text).map((line) => colours.red(`  ! ${line}`));
    case 'message':
    case 'output':
      return shown(text);
  }
}

/** A line that was redrawn, such as a progress bar, is shown only in its last state. */
function shown(text: string): string[] {
  return text
    .trimEnd()
    .split(/\r*\n/)
    .map((line) => inert(line.slice(line.lastIndexOf('\r') + 1)));
}

/** Keeps the first and the last lines, since a failure is usually in one of those. */
function clipped(text: string): string[] {
  const lines = shown(text).map((line) => clip(line, LONGEST_CLIPPED_LINE));
  if (lines.length <= MOST_LINES + 1) return lines;
  const gap = `… ${counted(lines.length - MOST_LINES, 'more line')}`;
  return [...lines.slice(0, MOST_LINES / 2), gap, ...lines.slice(-MOST_LINES / 2)];
}
