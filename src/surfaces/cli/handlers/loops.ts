import { releasingParent } from '../../../features/control/detach.ts';
import { attachLoop, resumeLoop, stopLoop } from '../../../features/loops/control.ts';
import { loopDiff, loopEntries, loopHistory } from '../../../features/loops/history.ts';
import { mergeLoop } from '../../../features/loops/merge.ts';
import { discardLoop, pruneLoops } from '../../../features/loops/remove.ts';
import { checkoutOf, type LoopSummary, loopsAt, summarizeLoop } from '../../../features/loops/state.ts';
import { dotted, moment, timestamp } from '../../../formats/phrasing.ts';
import { counted, gist } from '../../../formats/wording.ts';
import { progressText } from '../../../journal/status.ts';
import { costOf, INITIAL_STATE, together } from '../../../kernel/state.ts';
import { exitCodeOf } from '../../../kernel/stop.ts';
import { RunView } from '../../terminal/run-view.ts';
import { say, sayJson, table } from '../../terminal/say.ts';
import { printEntries } from '../../terminal/stream.ts';
import { type CommandContext, type Handler, here } from '../context.ts';
import { reportEnding, sessionOf } from './session.ts';

function namedLoop({ args }: CommandContext) {
  const loops = loopsAt(here());
  return [loops, loops.find(args[0] ?? '')] as const;
}

export const listCommand: Handler = async ({ flags }) => {
  const loops = loopsAt(here());
  const shown = loops.all().filter(({ removed }) => flags.all || !removed);
  const found: LoopSummary[] = [];
  // One at a time, because hundreds of loops at once would start hundreds of git processes.
  for (const loop of shown) found.push(await summarizeLoop(loops, loop));
  if (flags.json) sayJson({ loops: found.map(asJson) });
  else say('result', table(found.map(asRow)) || 'There are no loops. To start one: vralphy build --worktree');
};

export const logsCommand: Handler = async (context) => {
  const { follow = false, json = false } = context.flags;
  await printEntries(loopEntries(...namedLoop(context), follow), json);
};

export const historyCommand: Handler = (context) => {
  const history = loopHistory(...namedLoop(context));
  const rows = history.map(({ at, what, task, text }) => [moment(at), what, task ?? '', text]);
  if (context.flags.json) sayJson({ history: history.map((one) => ({ ...one, at: timestamp(one.at) })) });
  else say('result', table(rows) || 'Nothing has happened yet.');
};

export const diffCommand: Handler = async (context) => {
  const diff = await loopDiff(...namedLoop(context), context.flags.stat ?? false);
  if (context.flags.json) sayJson({ diff });
  else if (diff === '') say('note', 'It has committed no changes.');
  else if (process.stdout.isTTY) say('result', diff);
  // In a pipe it stays a patch that applies, carriage returns and all.
  else process.stdout.write(`${diff}\n`);
};

function asRow({ loop, state, pending, runs }: LoopSummary): string[] {
  const last = runs.at(-1);
  const facts = dotted(
    last && progressText(last),
    state !== 'discarded' && pending.length > 0 && `${counted(pending.length, 'commit')} to merge`,
    loop.removed ? `kept at ${loop.removed.ref}` : !checkoutOf(loop) && 'its worktree is gone',
  );
  const reasons =
    state === 'conflict' ? loop.held.map(({ subject, reason }) => `${gist(subject, 40)}: ${gist(reason, 200)}`) : [];
  return [loop.id, state, loop.branch, moment(loop.startedAt), [facts, ...reasons].join('\n')];
}

function asJson({ loop, state, pending, runs }: LoopSummary) {
  return {
    id: loop.id,
    state,
    branch: loop.branch,
    worktree: checkoutOf(loop) && loop.top,
    startedAt: timestamp(loop.startedAt),
    tasks: runs.at(-1)?.tasks ?? null,
    costUsd: costOf(runs.map(({ spent }) => spent).reduce(together, INITIAL_STATE.spent)),
    unmerged: pending,
    held: loop.held.filter(({ commit }) => pending.includes(commit)),
    ref: loop.removed?.ref ?? null,
  };
}

const merging =
  (isRetry: boolean): Handler =>
  async (context) => {
    const { trustChanges } = context.flags;
    return exitCodeOf(
      await mergeLoop(sessionOf(context, new RunView()), context.args[0] ?? '', { isRetry, trustChanges }),
    );
  };

export const mergeCommand = merging(false);
export const retryCommand = merging(true);

export const resumeCommand: Handler = async (context) => {
  const { args, flags } = context;
  return reportEnding(
    await resumeLoop(sessionOf(context, releasingParent(new RunView())), args[0] ?? '', flags.trustChanges ?? false),
  );
};

export const attachCommand: Handler = (context) => attachLoop(sessionOf(context), context.args[0] ?? '');

export const stopCommand: Handler = (context) =>
  stopLoop(sessionOf(context), context.args[0], context.flags.force ?? false);

export const discardCommand: Handler = (context) =>
  discardLoop(sessionOf(context), context.args[0] ?? '', context.flags.yes ?? false);

export const pruneCommand: Handler = (context) => pruneLoops(sessionOf(context));
