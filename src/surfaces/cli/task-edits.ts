import { loadSetup, type Setup } from '../../app/setup.ts';
import { addNewTask, editPlan, retryTask } from '../../app/tasks/edit.ts';
import { parkedInLoop } from '../../app/tasks/parked.ts';
import { say } from '../terminal/say.ts';
import type { Handler, Invoked } from './define.ts';
import { sessionOf } from './session.ts';

type Edit = (setup: Setup, args: string[], flags: Invoked['flags']) => Promise<string>;

function editing(edit: Edit, { reopens = false } = {}): Handler {
  return async (invoked) => {
    const session = sessionOf(invoked);
    const args = invoked.args.map((arg) => arg ?? '');
    const worktree = reopens ? parkedInLoop(session, args[0] ?? '') : undefined;
    say('result', await edit(loadSetup({ ...session, cwd: worktree ?? session.cwd }), args, invoked.flags));
    if (worktree) say('result', `That is in the plan of the loop in ${worktree}`);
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
