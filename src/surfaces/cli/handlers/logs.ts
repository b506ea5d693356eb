import { followLogs } from '../../../features/logs/follow-logs.ts';
import { findRun } from '../../../journal/find-runs.ts';
import { followRun } from '../../../journal/follow.ts';
import { coloursFor, say } from '../../terminal/say.ts';
import { printBatches, printEntries } from '../../terminal/stream.ts';
import { transcriptLines } from '../../terminal/transcript.ts';
import { type Handler, here } from '../context.ts';

export const eventsCommand: Handler = ({ args, flags }) =>
  printEntries(followRun(findRun(here(flags), args[0]), flags.follow ?? false), flags.json ?? false);

export const logsCommand: Handler = async ({ args, flags }) => {
  const colours = coloursFor(process.stdout);
  let isEmpty = true;
  const batches = followLogs(here(flags), { runName: flags.run, taskId: args[0], follows: flags.follow ?? false });
  await printBatches(batches, (excerpt) => {
    const lines = flags.json ? [JSON.stringify(excerpt)] : transcriptLines(excerpt, colours).slice(isEmpty ? 1 : 0);
    isEmpty = false;
    return lines;
  });
  if (isEmpty) say('note', 'No engine, check or hook has run. To see what happened: vralphy events');
};
