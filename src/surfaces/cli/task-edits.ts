import { loadSetup, type Setup } from '../../config/setup.ts';
import { addNewTask, editPlan, retryTask } from '../../features/tasks/edit.ts';
import { everywhereParked, parkedInLoop } from '../../features/tasks/parked.ts';
import { gist } from '../../formats/wording.ts';
import { allRuns } from '../../journal/find-runs.ts';
import { say } from '../terminal/say.ts';
import type { Handler, Invoked } from './define.ts';
import { sessionOf } from './session.ts';

type Edit = (setup: Setup, args: string[], flags: Invoked['flags']) => Promise<string>;

function editing(edit: Edit, { reopens = false } = {}): Handler {
  return async (invoked) => {
    const session = sessionOf(invoked);
    const args = invoked.args.map((arg) => arg ?? '');
    const [task = ''] = args;
    const runs = reopens ? allRuns(session) : [];
    const worktree = reopens ? parkedInLoop(session, runs, task) : undefined;
    const setup = loadSetup({ ...session, cwd: worktree ?? session.cwd });
    say('result', await edit(setup, args, invoked.flags));
    if (worktree) say('result', `That is in the plan of the loop in ${worktree}`);
    const others = reopens ? everywhereParked(session, runs, task).filter(({ root }) => root !== setup.root) : [];
    for (const { root, text } of others)
      say('result', `A loop still has it parked: ${gist(text, 200)}\nTo reopen it there, give the command in ${root}`);
  };
}

export const addCommand = editing((setup, [title = ''], { spec, after, check, note }) =>
  addNewTask(setup, { title, spec, after, check, notes: note }),
);
export const retryCommand = editing((setup, [task = ''], flags) => retryTask(setup, task, flags), { reopens: true });
export const dropCommand = editing((setup, [task = '']) => editPlan(setup, { verb: 'drop', task }));
export const answerCommand = editing(
  (setup, [task = '', text = '']) => editPlan(setup, { verb: 'answer', task, text }),
  { reopens: true },
);
