import { loopDiff, loopEntries, loopHistory } from '../../features/loops/read.ts';
import { checkoutOf, loopsAt, type Survey, survey } from '../../features/loops/survey.ts';
import { dotted, moment, timestamp } from '../../formats/phrasing.ts';
import { counted, gist } from '../../formats/wording.ts';
import { progressText } from '../../journal/status.ts';
import { costOf, INITIAL_STATE, together } from '../../kernel/state.ts';
import { say, sayJson, table } from '../terminal/say.ts';
import { printEntries } from '../terminal/stream.ts';
import { type Handler, here, type Invoked } from './define.ts';

function named({ args }: Invoked) {
  const loops = loopsAt(here());
  return [loops, loops.find(args[0] ?? '')] as const;
}

export const listCommand: Handler = async ({ flags }) => {
  const loops = loopsAt(here());
  const shown = loops.all().filter(({ removed }) => flags.all || !removed);
  const found: Survey[] = [];
  // In turn: all at once, hundreds of loops would each start processes of their own.
  for (const loop of shown) found.push(await survey(loops, loop));
  if (flags.json) sayJson({ loops: found.map(asJson) });
  else say('result', table(found.map(asRow)) || 'There are no loops. To start one: vralphy build --worktree');
};

export const logsCommand: Handler = async (invoked) => {
  const { follow = false, json = false } = invoked.flags;
  await printEntries(loopEntries(...named(invoked), follow), json);
};

export const historyCommand: Handler = (invoked) => {
  const history = loopHistory(...named(invoked));
  const rows = history.map(({ at, what, task, text }) => [moment(at), what, task ?? '', text]);
  if (invoked.flags.json) sayJson({ history: history.map((one) => ({ ...one, at: timestamp(one.at) })) });
  else say('result', table(rows) || 'Nothing has happened yet.');
};

export const diffCommand: Handler = async (invoked) => {
  const diff = await loopDiff(...named(invoked), invoked.flags.stat ?? false);
  if (invoked.flags.json) sayJson({ diff });
  else if (diff === '') say('note', 'It has committed no changes.');
  else if (process.stdout.isTTY) say('result', diff);
  // In a pipe it stays a patch that applies, carriage returns and all.
  else process.stdout.write(`${diff}\n`);
};

function asRow({ loop, state, pending, runs }: Survey): string[] {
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

function asJson({ loop, state, pending, runs }: Survey) {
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
